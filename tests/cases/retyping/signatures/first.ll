%list = type { %hidden*, i32 }
%hidden = type { %list*, %Qubit* }
%Qubit = type opaque
@head = external global %list*
declare i8* @next(%Qubit*, void (%list*)*)
declare void @absent(float*)
