; Landing pads and funclets.
@kind = external constant i8*

declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare i8* @risky(i32)

define i8* @landing() personality i8* bitcast (i32 (...)* @__gxx_personality_v0 to i8*) {
  %got = invoke nonnull i8* @risky(i32 inreg 1) cold to label %fine unwind label %failed
fine:
  ret i8* %got
failed:
  %caught = landingpad { i8*, i32 } cleanup catch i8** @kind filter [1 x i8**] [i8** @kind] catch i8* null
  resume { i8*, i32 } %caught
}

define void @funclets() personality i32 (...)* @__CxxFrameHandler3 {
  %slot = alloca i8*
  invoke i8* @risky(i32 2) to label %done unwind label %choose
choose:
  %switch = catchswitch within none [ label %first, label %second ] unwind label %tidy
first:
  %pad = catchpad within %switch [ i8** @kind, i32 8, i8** %slot ]
  call i8* @risky(i32 3) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
second:
  %any = catchpad within %switch []
  catchret from %any to label %done
tidy:
  %cleanup = cleanuppad within none [ i32 4 ]
  cleanupret from %cleanup unwind label %last
last:
  %final = cleanuppad within none []
  cleanupret from %final unwind to caller
done:
  ret void
}
