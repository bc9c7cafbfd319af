; Structs and arrays of pointers as values, whose fields see conflicting evidence.
; RUN: --to 5..16 --pointers typed
;= 5..16 converts
; RUN: --through 7 --to 14
;= 14 converts
; EXIT: 21 -O0
; RUN: --through 7 --to 17
;= 17 converts
; EXIT: 21 -O0
; LACKS: bitcast ptr

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%named = type { ptr, [2 x ptr] }

@byte = global i8 1
@short = global i16 2
@int = global i32 4
@long = global i64 8
@bytes = global { ptr, [2 x ptr] } { ptr @byte, [2 x ptr] [ptr @byte, ptr @byte] }
@ints = global { ptr, [2 x ptr] } { ptr @int, [2 x ptr] [ptr @int, ptr @int] }

define { ptr, [2 x ptr] } @choose(i1 %first, { ptr, [2 x ptr] } %otherwise) {
entry:
  br i1 %first, label %load, label %join
load:
  %loaded = load { ptr, [2 x ptr] }, ptr @bytes
  br label %join
join:
  %chosen = phi { ptr, [2 x ptr] } [ %loaded, %load ], [ %otherwise, %entry ]
  ret { ptr, [2 x ptr] } %chosen
}

define i32 @main() {
  %ints = load { ptr, [2 x ptr] }, ptr @ints
  %changed = insertvalue { ptr, [2 x ptr] } %ints, ptr @long, 1, 1
  %a = call { ptr, [2 x ptr] } @choose(i1 false, { ptr, [2 x ptr] } %changed)
  %b = call { ptr, [2 x ptr] } @choose(i1 true, { ptr, [2 x ptr] } { ptr @short, [2 x ptr] zeroinitializer })
  %array = extractvalue { ptr, [2 x ptr] } %a, 1
  %wrapped = insertvalue %named { ptr @short, [2 x ptr] undef }, [2 x ptr] %array, 1
  %memory = alloca %named
  store %named %wrapped, ptr %memory
  %back = load { ptr, [2 x ptr] }, ptr %memory

  %to_byte = extractvalue { ptr, [2 x ptr] } %b, 0
  %one = load i8, ptr %to_byte
  %to_short = extractvalue { ptr, [2 x ptr] } %back, 0
  %two = load i8, ptr %to_short
  %to_int = extractvalue { ptr, [2 x ptr] } %back, 1, 0
  %four = load i8, ptr %to_int
  %to_long = extractvalue { ptr, [2 x ptr] } %back, 1, 1
  %eight = load i8, ptr %to_long

  %swap = cmpxchg ptr %memory, ptr @short, ptr @int seq_cst seq_cst
  %old = extractvalue { ptr, i1 } %swap, 0
  %two_again = load i8, ptr %old
  %new = load atomic ptr, ptr %memory seq_cst, align 8
  %four_again = load i8, ptr %new

  %three = add i8 %one, %two
  %twelve = add i8 %four, %eight
  %six = add i8 %two_again, %four_again
  %fifteen = add i8 %three, %twelve
  %sum = add i8 %fifteen, %six
  %status = zext i8 %sum to i32
  ret i32 %status
}
