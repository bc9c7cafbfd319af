; Before 20, `llc` for NVPTX selects no fence and no access that is more than relaxed.
; RUN: --to 5..19
;= 5..19 converts
; LOOK: assembly -mcpu=sm_60
; THEN: ld.volatile
; THEN: membar.sys
; THEN: membar.gl
; THEN: st.volatile
; THEN: membar.cta
; COUNT: 3 membar
; RUN: --to 20..22
;= 20..22 converts
; LACKS: membar

target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %from, ptr %to) {
  %value = load atomic i32, ptr %from acquire, align 4
  store atomic i32 %value, ptr %to syncscope("device") release, align 4
  fence syncscope("block") seq_cst
  ret void
}
