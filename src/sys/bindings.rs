// Generated from cpp/adaptor.h by ci/bindings. Do not edit.

#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcStr {
    pub data: *const ::core::ffi::c_char,
    pub len: usize,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcSink {
    pub state: *mut ::core::ffi::c_void,
    pub append:
        ::core::option::Option<unsafe extern "C" fn(state: *mut ::core::ffi::c_void, bytes: LcStr)>,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcOperand {
    pub value: LLVMValueRef,
    pub declared_type: *const ::core::ffi::c_void,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcOperands {
    pub data: *const LcOperand,
    pub len: usize,
}
pub const LC_PLACE_FUNCTION: _bindgen_ty_1 = 0;
pub const LC_PLACE_RETURN: _bindgen_ty_1 = 1;
pub const LC_PLACE_FIRST_PARAM: _bindgen_ty_1 = 2;
pub type _bindgen_ty_1 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcAttribute {
    pub name: LcStr,
    pub text: LcStr,
    pub is_string: bool,
    pub number: u64,
    pub type_: LLVMTypeRef,
}
pub const LC_MEMORY_READ: _bindgen_ty_2 = 1;
pub const LC_MEMORY_WRITE: _bindgen_ty_2 = 2;
pub const LC_MEMORY_ARGUMENTS: _bindgen_ty_2 = 4;
pub const LC_MEMORY_INACCESSIBLE: _bindgen_ty_2 = 8;
pub const LC_MEMORY_OTHER: _bindgen_ty_2 = 16;
pub type _bindgen_ty_2 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcCursor {
    pub function: LLVMValueRef,
    pub block: LLVMBasicBlockRef,
    pub before: LLVMValueRef,
    pub location: LLVMMetadataRef,
}
pub const LC_CURSOR_OK: _bindgen_ty_3 = 0;
pub const LC_CURSOR_ERASED: _bindgen_ty_3 = 1;
pub const LC_CURSOR_TERMINATED: _bindgen_ty_3 = 2;
pub const LC_CURSOR_AMONG_PHIS: _bindgen_ty_3 = 3;
pub type _bindgen_ty_3 = u32;
pub const LC_MANY_ENTRIES: _bindgen_ty_4 = 32;
pub type _bindgen_ty_4 = u32;
pub const LC_BINARY_ADD: _bindgen_ty_5 = 0;
pub const LC_BINARY_SUB: _bindgen_ty_5 = 1;
pub const LC_BINARY_MUL: _bindgen_ty_5 = 2;
pub const LC_BINARY_UDIV: _bindgen_ty_5 = 3;
pub const LC_BINARY_SDIV: _bindgen_ty_5 = 4;
pub const LC_BINARY_UREM: _bindgen_ty_5 = 5;
pub const LC_BINARY_SREM: _bindgen_ty_5 = 6;
pub const LC_BINARY_SHL: _bindgen_ty_5 = 7;
pub const LC_BINARY_LSHR: _bindgen_ty_5 = 8;
pub const LC_BINARY_ASHR: _bindgen_ty_5 = 9;
pub const LC_BINARY_AND: _bindgen_ty_5 = 10;
pub const LC_BINARY_OR: _bindgen_ty_5 = 11;
pub const LC_BINARY_XOR: _bindgen_ty_5 = 12;
pub const LC_BINARY_FADD: _bindgen_ty_5 = 13;
pub const LC_BINARY_FSUB: _bindgen_ty_5 = 14;
pub const LC_BINARY_FMUL: _bindgen_ty_5 = 15;
pub const LC_BINARY_FDIV: _bindgen_ty_5 = 16;
pub const LC_BINARY_FREM: _bindgen_ty_5 = 17;
pub type _bindgen_ty_5 = u32;
pub const LC_CAST_TRUNC: _bindgen_ty_6 = 0;
pub const LC_CAST_ZEXT: _bindgen_ty_6 = 1;
pub const LC_CAST_SEXT: _bindgen_ty_6 = 2;
pub const LC_CAST_FP_TRUNC: _bindgen_ty_6 = 3;
pub const LC_CAST_FP_EXT: _bindgen_ty_6 = 4;
pub const LC_CAST_FP_TO_UI: _bindgen_ty_6 = 5;
pub const LC_CAST_FP_TO_SI: _bindgen_ty_6 = 6;
pub const LC_CAST_UI_TO_FP: _bindgen_ty_6 = 7;
pub const LC_CAST_SI_TO_FP: _bindgen_ty_6 = 8;
pub const LC_CAST_PTR_TO_INT: _bindgen_ty_6 = 9;
pub const LC_CAST_INT_TO_PTR: _bindgen_ty_6 = 10;
pub const LC_CAST_BITCAST: _bindgen_ty_6 = 11;
pub const LC_CAST_ADDRESS_SPACE: _bindgen_ty_6 = 12;
pub type _bindgen_ty_6 = u32;
pub const LC_REPORTED_ERROR: _bindgen_ty_7 = 0;
pub const LC_REPORTED_WARNING: _bindgen_ty_7 = 1;
pub const LC_REPORTED_PASSED: _bindgen_ty_7 = 2;
pub const LC_REPORTED_MISSED: _bindgen_ty_7 = 3;
pub const LC_REPORTED_ANALYSIS: _bindgen_ty_7 = 4;
pub type _bindgen_ty_7 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcDiagnostic {
    pub kind: u32,
    pub text: LcStr,
    pub cookie: u64,
    pub function: LcStr,
    pub file: LcStr,
    pub line: u32,
    pub column: u32,
    pub pass: LcStr,
    pub name: LcStr,
    pub arguments: *const LcStr,
    pub argument_words: usize,
}
pub const LC_ENDED_WELL: _bindgen_ty_8 = 0;
pub const LC_ENDED_FATALLY: _bindgen_ty_8 = 1;
pub const LC_ENDED_IN_CRASH: _bindgen_ty_8 = 2;
pub type _bindgen_ty_8 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcDebugName {
    pub name: LcStr,
    pub scope: LLVMMetadataRef,
    pub file: LLVMMetadataRef,
    pub line: u32,
    pub body_line: u32,
    pub linkage_name: LcStr,
    pub align: u32,
    pub is_artificial: bool,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcDebugMember {
    pub name: LcStr,
    pub type_: LLVMMetadataRef,
    pub file: LLVMMetadataRef,
    pub line: u32,
    pub offset: u64,
    pub size: u64,
    pub access: u32,
    pub is_bit_field: bool,
    pub is_base: bool,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcDebugBounds {
    pub first: i64,
    pub count: i64,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcDebugNode {
    pub tag: u32,
    pub name: LcStr,
    pub linkage_name: LcStr,
    pub directory: LcStr,
    pub file: LLVMMetadataRef,
    pub scope: LLVMMetadataRef,
    pub unit: LLVMMetadataRef,
    pub type_: LLVMMetadataRef,
    pub members: LLVMMetadataRef,
    pub signature: LLVMMetadataRef,
    pub size: u64,
    pub offset: u64,
    pub align: u32,
    pub line: u32,
    pub encoding: u32,
    pub is_type: bool,
    pub is_declaration: bool,
    pub is_local: bool,
}
pub const LC_FLAG_NO_SIGNED_WRAP: _bindgen_ty_9 = 0;
pub const LC_FLAG_NO_UNSIGNED_WRAP: _bindgen_ty_9 = 1;
pub const LC_FLAG_EXACT: _bindgen_ty_9 = 2;
pub const LC_FLAG_IN_BOUNDS: _bindgen_ty_9 = 3;
pub const LC_FLAG_VOLATILE: _bindgen_ty_9 = 4;
pub const LC_FLAG_WEAK: _bindgen_ty_9 = 5;
pub const LC_FLAG_FAST_MATH: _bindgen_ty_9 = 6;
pub const LC_FLAG_ALIGN: _bindgen_ty_9 = 7;
pub const LC_FLAG_ORDERING: _bindgen_ty_9 = 8;
pub const LC_FLAG_TAIL: _bindgen_ty_9 = 9;
pub const LC_FLAG_PREDICATE: _bindgen_ty_9 = 10;
pub const LC_FLAG_ATOMIC_OP: _bindgen_ty_9 = 11;
pub const LC_FLAG_NON_NEGATIVE: _bindgen_ty_9 = 12;
pub const LC_FLAG_DISJOINT: _bindgen_ty_9 = 13;
pub const LC_FLAG_SAME_SIGN: _bindgen_ty_9 = 14;
pub type _bindgen_ty_9 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcBundle {
    pub tag: LcStr,
    pub start: u32,
    pub end: u32,
}
pub const LC_ASM_SIDE_EFFECTS: _bindgen_ty_10 = 1;
pub const LC_ASM_ALIGN_STACK: _bindgen_ty_10 = 2;
pub const LC_ASM_INTEL: _bindgen_ty_10 = 4;
pub const LC_ASM_UNWIND: _bindgen_ty_10 = 8;
pub type _bindgen_ty_10 = u32;
pub const LC_AREA_CODE: _bindgen_ty_11 = 0;
pub const LC_AREA_CONSTANTS: _bindgen_ty_11 = 1;
pub const LC_AREA_DATA: _bindgen_ty_11 = 2;
pub const LC_AREA_COUNT: _bindgen_ty_11 = 3;
pub type _bindgen_ty_11 = u32;
pub const LC_OBJECT_DEFINES: _bindgen_ty_12 = 0;
pub const LC_OBJECT_DEFINES_WEAKLY: _bindgen_ty_12 = 1;
pub const LC_OBJECT_DEFINES_COMMON: _bindgen_ty_12 = 2;
pub const LC_OBJECT_NEEDS: _bindgen_ty_12 = 3;
pub const LC_OBJECT_NEEDS_WEAKLY: _bindgen_ty_12 = 4;
pub const LC_OBJECT_ROUTINES: _bindgen_ty_12 = 5;
pub type _bindgen_ty_12 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcObjectPart {
    pub role: u32,
    pub name: LcStr,
    pub size: u64,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcReserve {
    pub state: *mut ::core::ffi::c_void,
    pub call: ::core::option::Option<
        unsafe extern "C" fn(
            state: *mut ::core::ffi::c_void,
            sizes: *const u64,
            starts: *mut usize,
        ) -> bool,
    >,
}
#[repr(C)]
#[derive(Debug)]
pub struct LcLoader {
    _unused: [u8; 0],
}
pub const LC_ADDRESS_ELSEWHERE: _bindgen_ty_13 = 1;
pub type _bindgen_ty_13 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcLoadedFunction {
    pub name: LcStr,
    pub start: u64,
    pub size: u64,
}
pub const LC_METADATA_STRING: _bindgen_ty_14 = 0;
pub const LC_METADATA_CONSTANT: _bindgen_ty_14 = 1;
pub const LC_METADATA_TUPLE: _bindgen_ty_14 = 2;
pub const LC_METADATA_OTHER: _bindgen_ty_14 = 3;
pub type _bindgen_ty_14 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcAttachment {
    pub kind: LcStr,
    pub holder: LLVMValueRef,
    pub node: LLVMMetadataRef,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcStructPair {
    pub source: LLVMTypeRef,
    pub target: LLVMTypeRef,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcPassOptions {
    pub loop_interleaving: i64,
    pub loop_vectorization: i64,
    pub slp_vectorization: i64,
    pub loop_unrolling: i64,
    pub forget_scev_in_unroll: i64,
    pub licm_walk_limit: i64,
    pub licm_promotion_limit: i64,
    pub call_graph_profile: i64,
    pub merge_functions: i64,
    pub verify_each: bool,
    pub log_passes: bool,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcPipeline {
    pub text: LcStr,
    pub options: LcPassOptions,
    pub functions: *const LLVMValueRef,
    pub function_count: usize,
}
pub const LC_LINKAGE_EXTERNAL: _bindgen_ty_15 = 0;
pub const LC_LINKAGE_AVAILABLE_EXTERNALLY: _bindgen_ty_15 = 1;
pub const LC_LINKAGE_LINK_ONCE_ANY: _bindgen_ty_15 = 2;
pub const LC_LINKAGE_LINK_ONCE_ODR: _bindgen_ty_15 = 3;
pub const LC_LINKAGE_WEAK_ANY: _bindgen_ty_15 = 4;
pub const LC_LINKAGE_WEAK_ODR: _bindgen_ty_15 = 5;
pub const LC_LINKAGE_APPENDING: _bindgen_ty_15 = 6;
pub const LC_LINKAGE_INTERNAL: _bindgen_ty_15 = 7;
pub const LC_LINKAGE_PRIVATE: _bindgen_ty_15 = 8;
pub const LC_LINKAGE_EXTERNAL_WEAK: _bindgen_ty_15 = 9;
pub const LC_LINKAGE_COMMON: _bindgen_ty_15 = 10;
pub type _bindgen_ty_15 = u32;
pub const LC_SYMBOL_LINKAGE: _bindgen_ty_16 = 0;
pub const LC_SYMBOL_VISIBILITY: _bindgen_ty_16 = 1;
pub const LC_SYMBOL_DLL_STORAGE: _bindgen_ty_16 = 2;
pub const LC_SYMBOL_UNNAMED_ADDRESS: _bindgen_ty_16 = 3;
pub const LC_SYMBOL_THREAD_LOCAL: _bindgen_ty_16 = 4;
pub const LC_SYMBOL_DSO_LOCAL: _bindgen_ty_16 = 5;
pub type _bindgen_ty_16 = u32;
#[repr(C)]
#[derive(Debug)]
pub struct LcWeak {
    _unused: [u8; 0],
}
pub const LC_RELOCATION_DEFAULT: _bindgen_ty_17 = 0;
pub const LC_RELOCATION_STATIC: _bindgen_ty_17 = 1;
pub const LC_RELOCATION_PIC: _bindgen_ty_17 = 2;
pub const LC_RELOCATION_NO_PIC: _bindgen_ty_17 = 3;
pub type _bindgen_ty_17 = u32;
pub const LC_CODE_MODEL_DEFAULT: _bindgen_ty_18 = 0;
pub const LC_CODE_MODEL_TINY: _bindgen_ty_18 = 1;
pub const LC_CODE_MODEL_SMALL: _bindgen_ty_18 = 2;
pub const LC_CODE_MODEL_KERNEL: _bindgen_ty_18 = 3;
pub const LC_CODE_MODEL_MEDIUM: _bindgen_ty_18 = 4;
pub const LC_CODE_MODEL_LARGE: _bindgen_ty_18 = 5;
pub type _bindgen_ty_18 = u32;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcTargetOptions {
    pub triple: LcStr,
    pub cpu: LcStr,
    pub features: LcStr,
    pub abi: LcStr,
    pub opt_level: u32,
    pub relocation: u32,
    pub code_model: u32,
    pub function_sections: bool,
    pub verbose_assembly: bool,
    pub detected: bool,
    pub for_jit: bool,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct LcSurvey {
    pub most_scalars: u64,
    pub has_wide_divisions: bool,
    pub has_wide_conversions: bool,
    pub has_half: bool,
    pub has_bfloat: bool,
    pub has_fp128_maths: bool,
    pub rounds_wide_to_bfloat: bool,
    pub rounds_int_to_bfloat: bool,
}
pub const LC_TYPE_VOID: _bindgen_ty_19 = 0;
pub const LC_TYPE_INT: _bindgen_ty_19 = 1;
pub const LC_TYPE_HALF: _bindgen_ty_19 = 2;
pub const LC_TYPE_BFLOAT: _bindgen_ty_19 = 3;
pub const LC_TYPE_FLOAT: _bindgen_ty_19 = 4;
pub const LC_TYPE_DOUBLE: _bindgen_ty_19 = 5;
pub const LC_TYPE_X86_FP80: _bindgen_ty_19 = 6;
pub const LC_TYPE_FP128: _bindgen_ty_19 = 7;
pub const LC_TYPE_PPC_FP128: _bindgen_ty_19 = 8;
pub const LC_TYPE_POINTER: _bindgen_ty_19 = 9;
pub const LC_TYPE_ARRAY: _bindgen_ty_19 = 10;
pub const LC_TYPE_VECTOR: _bindgen_ty_19 = 11;
pub const LC_TYPE_SCALABLE_VECTOR: _bindgen_ty_19 = 12;
pub const LC_TYPE_STRUCT: _bindgen_ty_19 = 13;
pub const LC_TYPE_FUNCTION: _bindgen_ty_19 = 14;
pub const LC_TYPE_OTHER: _bindgen_ty_19 = 15;
pub type _bindgen_ty_19 = u32;
pub const LC_VALUE_ARGUMENT: _bindgen_ty_20 = 0;
pub const LC_VALUE_INSTRUCTION: _bindgen_ty_20 = 1;
pub const LC_VALUE_PHI: _bindgen_ty_20 = 2;
pub const LC_VALUE_DEBUG_CALL: _bindgen_ty_20 = 3;
pub const LC_VALUE_FUNCTION: _bindgen_ty_20 = 4;
pub const LC_VALUE_VARIABLE: _bindgen_ty_20 = 5;
pub const LC_VALUE_ALIAS: _bindgen_ty_20 = 6;
pub const LC_VALUE_IFUNC: _bindgen_ty_20 = 7;
pub const LC_VALUE_CONSTANT: _bindgen_ty_20 = 8;
pub const LC_VALUE_INLINE_ASM: _bindgen_ty_20 = 9;
pub const LC_VALUE_BLOCK: _bindgen_ty_20 = 10;
pub const LC_VALUE_METADATA: _bindgen_ty_20 = 11;
pub type _bindgen_ty_20 = u32;
pub const LC_CONSTANT_DATA: _bindgen_ty_21 = 0;
pub const LC_CONSTANT_GEP: _bindgen_ty_21 = 1;
pub const LC_CONSTANT_PTR_TO_INT: _bindgen_ty_21 = 2;
pub const LC_CONSTANT_INT_TO_PTR: _bindgen_ty_21 = 3;
pub const LC_CONSTANT_BITCAST: _bindgen_ty_21 = 4;
pub const LC_CONSTANT_ADDRESS_SPACE: _bindgen_ty_21 = 5;
pub const LC_CONSTANT_OTHER: _bindgen_ty_21 = 6;
pub type _bindgen_ty_21 = u32;
unsafe extern "C" {
    pub fn lc_attribute_add(
        holder: LLVMValueRef,
        place: u32,
        type_: LLVMTypeRef,
        attribute: *const LcAttribute,
    ) -> bool;
    pub fn lc_attribute_get(holder: LLVMValueRef, place: u32, attribute: *mut LcAttribute) -> bool;
    pub fn lc_attribute_string_at(
        holder: LLVMValueRef,
        place: u32,
        index: usize,
        attribute: *mut LcAttribute,
    ) -> bool;
    pub fn lc_attribute_named_at(
        holder: LLVMValueRef,
        place: u32,
        index: usize,
        attribute: *mut LcAttribute,
        text: LcSink,
    ) -> bool;
    pub fn lc_attribute_add_text(holder: LLVMValueRef, place: u32, text: LcStr) -> bool;
    pub fn lc_attribute_remove(holder: LLVMValueRef, place: u32, attribute: *const LcAttribute);
    pub fn lc_memory_get(holder: LLVMValueRef) -> u32;
    pub fn lc_memory_set(holder: LLVMValueRef, effects: u32);
    pub fn lc_cursor_state(at: *const LcCursor) -> u32;
    pub fn lc_value_usable(value: LLVMValueRef, function: LLVMValueRef) -> bool;
    pub fn lc_cursor_admits(at: *const LcCursor, operand: LLVMValueRef) -> bool;
    pub fn lc_cursor_admits_both(
        at: *const LcCursor,
        first: LLVMValueRef,
        second: LLVMValueRef,
    ) -> bool;
    pub fn lc_block_is_target(block: LLVMBasicBlockRef, function: LLVMValueRef) -> bool;
    pub fn lc_phi_try_add(phi: LLVMValueRef, value: LLVMValueRef, from: LLVMBasicBlockRef) -> bool;
    pub fn lc_cast_is_valid(cast: u32, value: LLVMValueRef, to: LLVMTypeRef) -> bool;
    pub fn lc_constant_cast(cast: u32, value: LLVMValueRef, to: LLVMTypeRef) -> LLVMValueRef;
    pub fn lc_build_binary(
        at: *const LcCursor,
        op: u32,
        a: LLVMValueRef,
        b: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn lc_build_fneg(at: *const LcCursor, value: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_build_freeze(at: *const LcCursor, value: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_build_compare(
        at: *const LcCursor,
        predicate: u32,
        a: LLVMValueRef,
        b: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn lc_build_cast(
        at: *const LcCursor,
        cast: u32,
        value: LLVMValueRef,
        to: LLVMTypeRef,
    ) -> LLVMValueRef;
    pub fn lc_build_select(
        at: *const LcCursor,
        condition: LLVMValueRef,
        a: LLVMValueRef,
        b: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn lc_build_phi(at: *const LcCursor, type_: LLVMTypeRef) -> LLVMValueRef;
    pub fn lc_build_alloca(
        at: *const LcCursor,
        type_: LLVMTypeRef,
        count: LLVMValueRef,
        space: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_load(
        at: *const LcCursor,
        type_: LLVMTypeRef,
        pointer: LLVMValueRef,
        align: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_store(
        at: *const LcCursor,
        value: LLVMValueRef,
        pointer: LLVMValueRef,
        align: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_gep(
        at: *const LcCursor,
        type_: LLVMTypeRef,
        pointer: LLVMValueRef,
        indices: LcOperands,
        in_bounds: bool,
    ) -> LLVMValueRef;
    pub fn lc_build_atomic_rmw(
        at: *const LcCursor,
        op: u32,
        pointer: LLVMValueRef,
        value: LLVMValueRef,
        align: u32,
        ordering: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_cmpxchg(
        at: *const LcCursor,
        pointer: LLVMValueRef,
        expected: LLVMValueRef,
        replacement: LLVMValueRef,
        align: u32,
        success: u32,
        failure: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_fence(at: *const LcCursor, ordering: u32) -> LLVMValueRef;
    pub fn lc_build_extract_value(
        at: *const LcCursor,
        aggregate: LLVMValueRef,
        index: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_insert_value(
        at: *const LcCursor,
        aggregate: LLVMValueRef,
        value: LLVMValueRef,
        index: u32,
    ) -> LLVMValueRef;
    pub fn lc_build_extract_element(
        at: *const LcCursor,
        vector: LLVMValueRef,
        index: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn lc_build_insert_element(
        at: *const LcCursor,
        vector: LLVMValueRef,
        value: LLVMValueRef,
        index: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn lc_build_shuffle(
        at: *const LcCursor,
        a: LLVMValueRef,
        b: LLVMValueRef,
        mask: *const i32,
        len: usize,
    ) -> LLVMValueRef;
    pub fn lc_build_va_arg(
        at: *const LcCursor,
        list: LLVMValueRef,
        type_: LLVMTypeRef,
    ) -> LLVMValueRef;
    pub fn lc_build_call(
        at: *const LcCursor,
        type_: LLVMTypeRef,
        callee: LLVMValueRef,
        args: LcOperands,
        normal: LLVMBasicBlockRef,
        unwind: LLVMBasicBlockRef,
    ) -> LLVMValueRef;
    pub fn lc_build_landing_pad(
        at: *const LcCursor,
        type_: LLVMTypeRef,
        cleanup: bool,
        clauses: LcOperands,
    ) -> LLVMValueRef;
    pub fn lc_build_resume(at: *const LcCursor, exception: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_build_catch_switch(
        at: *const LcCursor,
        parent: LLVMValueRef,
        handlers: *const LLVMBasicBlockRef,
        len: usize,
        unwind: LLVMBasicBlockRef,
    ) -> LLVMValueRef;
    pub fn lc_build_funclet_pad(
        at: *const LcCursor,
        parent: LLVMValueRef,
        args: LcOperands,
    ) -> LLVMValueRef;
    pub fn lc_build_funclet_ret(
        at: *const LcCursor,
        pad: LLVMValueRef,
        to: LLVMBasicBlockRef,
    ) -> LLVMValueRef;
    pub fn lc_build_ret(at: *const LcCursor, value_or_null: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_build_br(at: *const LcCursor, to: LLVMBasicBlockRef) -> LLVMValueRef;
    pub fn lc_build_cond_br(
        at: *const LcCursor,
        condition: LLVMValueRef,
        yes: LLVMBasicBlockRef,
        no: LLVMBasicBlockRef,
    ) -> LLVMValueRef;
    pub fn lc_build_switch(
        at: *const LcCursor,
        value: LLVMValueRef,
        otherwise: LLVMBasicBlockRef,
    ) -> LLVMValueRef;
    pub fn lc_build_indirect_br(at: *const LcCursor, address: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_build_unreachable(at: *const LcCursor) -> LLVMValueRef;
    pub fn lc_context_create(opaque_pointers: bool) -> LLVMContextRef;
    pub fn lc_context_dispose(context: LLVMContextRef);
    pub fn lc_context_set_remarks(context: LLVMContextRef, passes: *const LcStr, len: usize);
    pub fn lc_context_copy_remarks(to: LLVMContextRef, from: LLVMContextRef);
    pub fn lc_context_take_diagnostics(
        context: LLVMContextRef,
        state: *mut ::core::ffi::c_void,
        take: ::core::option::Option<
            unsafe extern "C" fn(state: *mut ::core::ffi::c_void, diagnostic: *const LcDiagnostic),
        >,
    );
    pub fn lc_original_function(name: *const ::core::ffi::c_char) -> *mut ::core::ffi::c_void;
    pub fn lc_debug_file(module: LLVMModuleRef, name: LcStr, directory: LcStr) -> LLVMMetadataRef;
    pub fn lc_debug_unit(
        module: LLVMModuleRef,
        file: LLVMMetadataRef,
        language: u32,
        producer: LcStr,
        flags: LcStr,
        optimized: bool,
        lines_only: bool,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_namespace(
        module: LLVMModuleRef,
        outer: LLVMMetadataRef,
        name: LcStr,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_basic_type(
        module: LLVMModuleRef,
        name: LcStr,
        size: u64,
        encoding: u32,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_pointer_type(
        module: LLVMModuleRef,
        pointee: LLVMMetadataRef,
        size: u64,
        name: LcStr,
        space: u32,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_derived_type(
        module: LLVMModuleRef,
        tag: u32,
        base: LLVMMetadataRef,
        size: u64,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_typedef(
        module: LLVMModuleRef,
        name: *const LcDebugName,
        type_: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_array_type(
        module: LLVMModuleRef,
        element: LLVMMetadataRef,
        size: u64,
        bounds: *const LcDebugBounds,
        rank: usize,
        is_vector: bool,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_record_type(
        module: LLVMModuleRef,
        name: *const LcDebugName,
        is_union: bool,
        size: u64,
        is_declaration: bool,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_member(
        module: LLVMModuleRef,
        record: LLVMMetadataRef,
        member: *const LcDebugMember,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_set_members(record: LLVMMetadataRef, tuple: LLVMMetadataRef) -> bool;
    pub fn lc_debug_enumerator(
        module: LLVMModuleRef,
        name: LcStr,
        value: u64,
        is_unsigned: bool,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_enum_type(
        module: LLVMModuleRef,
        name: *const LcDebugName,
        base: LLVMMetadataRef,
        size: u64,
        tuple: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_function_type(module: LLVMModuleRef, tuple: LLVMMetadataRef)
    -> LLVMMetadataRef;
    pub fn lc_debug_function(
        function: LLVMValueRef,
        unit: LLVMMetadataRef,
        name: *const LcDebugName,
        type_: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_block(
        module: LLVMModuleRef,
        scope: LLVMMetadataRef,
        file: LLVMMetadataRef,
        line: u32,
        column: u32,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_variable(
        module: LLVMModuleRef,
        scope: LLVMMetadataRef,
        name: *const LcDebugName,
        type_: LLVMMetadataRef,
        position: u32,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_global(
        variable: LLVMValueRef,
        unit: LLVMMetadataRef,
        name: *const LcDebugName,
        type_: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_unit_add_globals(
        unit: LLVMMetadataRef,
        globals: *const LLVMMetadataRef,
        len: usize,
    );
    pub fn lc_debug_constant(
        module: LLVMModuleRef,
        unit: LLVMMetadataRef,
        name: *const LcDebugName,
        type_: LLVMMetadataRef,
        value: u64,
        is_signed: bool,
    ) -> LLVMMetadataRef;
    pub fn lc_debug_scope_in_file(
        module: LLVMModuleRef,
        scope: LLVMMetadataRef,
        file: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
    pub fn lc_build_debug_variable(
        at: *const LcCursor,
        variable: LLVMMetadataRef,
        call: LLVMMetadataRef,
        value: LLVMValueRef,
        is_address: bool,
        operations: *const u64,
        len: usize,
    );
    pub fn lc_debug_keep_variable(variable: LLVMMetadataRef);
    pub fn lc_debug_set_location(instruction: LLVMValueRef, location: LLVMMetadataRef);
    pub fn lc_debug_node_of(metadata: LLVMMetadataRef) -> LLVMMetadataRef;
    pub fn lc_debug_node_read(node: LLVMMetadataRef, fields: *mut LcDebugNode);
    pub fn lc_debug_nodes(module: LLVMModuleRef, found: LcSink);
    pub fn lc_debug_underlying_type(type_: LLVMMetadataRef) -> LLVMMetadataRef;
    pub fn lc_debug_set_name(node: LLVMMetadataRef, name: LcStr) -> bool;
    pub fn lc_debug_set_linkage_name(node: LLVMMetadataRef, name: LcStr) -> bool;
    pub fn lc_debug_set_local(node: LLVMMetadataRef, is_local: bool) -> bool;
    pub fn lc_debug_define(declaration: LLVMMetadataRef, size: u64) -> bool;
    pub fn lc_debug_replace_members(composite: LLVMMetadataRef, tuple: LLVMMetadataRef);
    pub fn lc_debug_strip(module: LLVMModuleRef) -> bool;
    pub fn lc_instruction_opcode(instruction: LLVMValueRef) -> LcStr;
    pub fn lc_instruction_stated_type(instruction: LLVMValueRef) -> LLVMTypeRef;
    pub fn lc_operand_is_fixed(instruction: LLVMValueRef, index: u32) -> bool;
    pub fn lc_flag_get(instruction: LLVMValueRef, flag: u32, value: *mut u64) -> bool;
    pub fn lc_flag_set(instruction: LLVMValueRef, flag: u32, value: u64) -> bool;
    pub fn lc_flags_clear(instruction: LLVMValueRef);
    pub fn lc_set_ordering(instruction: LLVMValueRef, ordering: u32);
    pub fn lc_set_sync_scope(instruction: LLVMValueRef, scope: LcStr) -> bool;
    pub fn lc_phi_add(phi: LLVMValueRef, value: LLVMValueRef, block: LLVMBasicBlockRef);
    pub fn lc_phi_remove(phi: LLVMValueRef, slot: u32, keeps_order: bool);
    pub fn lc_phi_set_block(phi: LLVMValueRef, slot: u32, block: LLVMBasicBlockRef);
    pub fn lc_phi_block_of(operand: LLVMUseRef) -> LLVMBasicBlockRef;
    pub fn lc_switch_case_value(instruction: LLVMValueRef, index: u32) -> LLVMValueRef;
    pub fn lc_switch_has_case(instruction: LLVMValueRef, value: LLVMValueRef) -> bool;
    pub fn lc_invoke_split_edge(invoke: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn lc_call_set_callee(call: LLVMValueRef, type_: LLVMTypeRef, callee: LLVMValueRef);
    pub fn lc_block_has_address(block: LLVMBasicBlockRef) -> bool;
    pub fn lc_block_create(function: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn lc_value_unlink(value: LLVMValueRef);
    pub fn lc_value_free_unlinked(value: LLVMValueRef);
    pub fn lc_instruction_move(
        instruction: LLVMValueRef,
        to: *const LcCursor,
        ahead_of_records: bool,
    );
    pub fn lc_instruction_copy(instruction: LLVMValueRef, block: LLVMBasicBlockRef)
    -> LLVMValueRef;
    pub fn lc_block_split(first: LLVMValueRef, rest: LLVMBasicBlockRef);
    pub fn lc_call_bundle(call: LLVMValueRef, index: u32, bundle: *mut LcBundle) -> bool;
    pub fn lc_call_with_bundle(
        call: LLVMValueRef,
        tag: LcStr,
        operands: LcOperands,
    ) -> LLVMValueRef;
    pub fn lc_call_without_bundles(call: LLVMValueRef, tag: LcStr) -> LLVMValueRef;
    pub fn lc_function_stray_from_funclet(function: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_intrinsic_id(name: LcStr) -> u32;
    pub fn lc_intrinsic_name(function: LLVMValueRef, text: LcSink);
    pub fn lc_intrinsic_accepts(id: u32, type_: LLVMTypeRef) -> bool;
    pub fn lc_intrinsic_needs_constant(id: u32, type_: LLVMTypeRef, index: u32) -> bool;
    pub fn lc_intrinsic_declare(module: LLVMModuleRef, id: u32, type_: LLVMTypeRef)
    -> LLVMValueRef;
    pub fn lc_inline_asm(
        type_: LLVMTypeRef,
        text: LcStr,
        constraints: LcStr,
        flags: u32,
        indirect: LcSink,
        operands: *mut u32,
    ) -> LLVMValueRef;
    pub fn lc_module_has_much_data(module: LLVMModuleRef) -> bool;
    pub fn lc_module_lower_ifuncs(module: LLVMModuleRef);
    pub fn lc_library_load(path: *const ::core::ffi::c_char, error: LcSink) -> bool;
    pub fn lc_object_adopt(
        bytes: *mut ::core::ffi::c_char,
        len: usize,
        is_foreign: bool,
        error: LcSink,
    ) -> bool;
    pub fn lc_page_size() -> usize;
    pub fn lc_pages_map(len: usize) -> usize;
    pub fn lc_pages_unmap(start: usize, len: usize);
    pub fn lc_pages_protect(start: usize, len: usize, area: u32) -> bool;
    pub fn lc_pages_discard(start: usize, len: usize);
    pub fn lc_object_parts(object: LcStr, list: LcSink) -> bool;
    pub fn lc_loader_place(
        object: LcStr,
        reserve: LcReserve,
        addresses: *mut usize,
        ends: *mut usize,
        result: *mut *mut LcLoader,
        error: LcSink,
    ) -> u32;
    pub fn lc_loader_link(
        loader: *mut LcLoader,
        addresses: *const usize,
        frames: *mut LcStr,
        error: LcSink,
    ) -> u32;
    pub fn lc_loader_functions(loader: *const LcLoader, list: LcSink);
    pub fn lc_debugger_add(loader: *const LcLoader, key: u64);
    pub fn lc_debugger_remove(key: u64);
    pub fn lc_loader_dispose(loader: *mut LcLoader);
    pub fn lc_frames_register(frames: LcStr, add: bool);
    pub fn lc_metadata_class(metadata: LLVMMetadataRef) -> u32;
    pub fn lc_metadata_string(string: LLVMMetadataRef) -> LcStr;
    pub fn lc_metadata_constant(constant: LLVMMetadataRef) -> LLVMValueRef;
    pub fn lc_tuple_len(tuple: LLVMMetadataRef) -> u32;
    pub fn lc_tuple_get(tuple: LLVMMetadataRef, index: u32) -> LLVMMetadataRef;
    pub fn lc_tuple_distinct(
        context: LLVMContextRef,
        elements: *const LLVMMetadataRef,
        len: usize,
    ) -> LLVMMetadataRef;
    pub fn lc_attachment_get(holder: LLVMValueRef, kind: LcStr) -> LLVMMetadataRef;
    pub fn lc_attachment_set(holder: LLVMValueRef, kind: LcStr, node_or_null: LLVMMetadataRef);
    pub fn lc_attachments(module: LLVMModuleRef, found: LcSink);
    pub fn lc_attachments_of(holder: LLVMValueRef, found: LcSink);
    pub fn lc_named_metadata_add(module: LLVMModuleRef, name: LcStr, node: LLVMMetadataRef);
    pub fn lc_named_metadata_get(module: LLVMModuleRef, name: LcStr, index: u32)
    -> LLVMMetadataRef;
    pub fn lc_parse_text(
        context: LLVMContextRef,
        input: LcStr,
        name: LcStr,
        layout: LcStr,
        error: LcSink,
    ) -> LLVMModuleRef;
    pub fn lc_parse_bitcode(
        context: LLVMContextRef,
        input: LcStr,
        name: LcStr,
        layout: LcStr,
        keeps_flags: bool,
        error: LcSink,
    ) -> LLVMModuleRef;
    pub fn lc_parse_input(
        context: LLVMContextRef,
        input: LcStr,
        is_text: bool,
        name: LcStr,
        layout: LcStr,
        result: *mut LLVMModuleRef,
        error: LcSink,
    ) -> u32;
    pub fn lc_module_verify_input(module: LLVMModuleRef, is_valid: *mut bool, error: LcSink)
    -> u32;
    pub fn lc_module_dispose(module: LLVMModuleRef);
    pub fn lc_module_verify(module: LLVMModuleRef, error: LcSink) -> bool;
    pub fn lc_module_print(module: LLVMModuleRef, text: LcSink);
    pub fn lc_module_write_bitcode(module: LLVMModuleRef, bytes: LcSink);
    pub fn lc_type_print(type_: LLVMTypeRef, text: LcSink);
    pub fn lc_value_print(value: LLVMValueRef, as_operand: bool, text: LcSink);
    pub fn lc_metadata_print(module: LLVMModuleRef, metadata: LLVMMetadataRef, text: LcSink);
    pub fn lc_function_verify(function: LLVMValueRef, error: LcSink) -> bool;
    pub fn lc_function_verify_quickly(
        function: LLVMValueRef,
        most: usize,
        reached: *mut usize,
    ) -> bool;
    pub fn lc_module_named_structs(module: LLVMModuleRef, types: LcSink);
    pub fn lc_struct_set_name(type_: LLVMTypeRef, name: LcStr);
    pub fn lc_link(
        destination: LLVMModuleRef,
        source: LLVMModuleRef,
        structs: *const LcStructPair,
        len: usize,
        heirs: LcSink,
        error: LcSink,
    ) -> bool;
    pub fn lc_module_set_flags(module: LLVMModuleRef, flags: *const LLVMMetadataRef, len: usize);
    pub fn lc_symbol_leave_to_aliases(symbol: LLVMValueRef, heir: LLVMValueRef) -> bool;
    pub fn lc_layout_is_valid(layout: LcStr, error: LcSink) -> bool;
    pub fn lc_layout_upgraded(module: LLVMModuleRef, text: LcSink);
    pub fn lc_layout_first_moved(module: LLVMModuleRef, layout: LcStr) -> LLVMTypeRef;
    pub fn lc_layout_relax_accesses(module: LLVMModuleRef, layout: LcStr);
    pub fn lc_layout_alloca_space(module: LLVMModuleRef) -> u32;
    pub fn lc_layout_program_space(module: LLVMModuleRef) -> u32;
    pub fn lc_layout_is_big_endian(module: LLVMModuleRef) -> bool;
    pub fn lc_pipeline_parses(text: LcStr) -> bool;
    pub fn lc_pipeline_run(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        pipeline: *const LcPipeline,
        stack_bytes: usize,
        refusal: LcSink,
        error: LcSink,
    ) -> u32;
    pub fn lc_option_set(
        name: LcStr,
        value: *const LcStr,
        only_checks: bool,
        error: LcSink,
    ) -> bool;
    pub fn lc_symbol_get(symbol: LLVMValueRef, property: u32) -> u32;
    pub fn lc_symbol_set(symbol: LLVMValueRef, property: u32, value: u32);
    pub fn lc_symbol_find(module: LLVMModuleRef, name: LcStr) -> LLVMValueRef;
    pub fn lc_add_function(module: LLVMModuleRef, name: LcStr, type_: LLVMTypeRef) -> LLVMValueRef;
    pub fn lc_add_variable(
        module: LLVMModuleRef,
        name: LcStr,
        type_: LLVMTypeRef,
        space: u32,
    ) -> LLVMValueRef;
    pub fn lc_add_alias(
        module: LLVMModuleRef,
        name: LcStr,
        type_: LLVMTypeRef,
        target: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn lc_symbol_set_section(object: LLVMValueRef, section: LcStr);
    pub fn lc_symbol_comdat(object: LLVMValueRef, name: *mut LcStr) -> u32;
    pub fn lc_symbol_set_comdat(object: LLVMValueRef, name: LcStr, selection: u32) -> bool;
    pub fn lc_comdat_set_selection(module: LLVMModuleRef, name: LcStr, selection: u32) -> bool;
    pub fn lc_param_attribute_type(function: LLVMValueRef, index: u32) -> LLVMTypeRef;
    pub fn lc_function_copy_attributes(
        from: LLVMValueRef,
        to: LLVMValueRef,
        types: *const LLVMTypeRef,
    );
    pub fn lc_module_assembly(module: LLVMModuleRef, text: LcSink);
    pub fn lc_module_remove_assembly(module: LLVMModuleRef);
    pub fn lc_symbol_is_used(symbol: LLVMValueRef) -> bool;
    pub fn lc_symbol_is_mentioned(symbol: LLVMValueRef) -> bool;
    pub fn lc_function_has_outside_labels(symbol: LLVMValueRef) -> bool;
    pub fn lc_symbol_drop_definition(symbol: LLVMValueRef);
    pub fn lc_symbol_erase(symbol: LLVMValueRef);
    pub fn lc_symbol_replace(symbol: LLVMValueRef, heir: LLVMValueRef);
    pub fn lc_function_set_convention(function: LLVMValueRef, convention: u32);
    pub fn lc_weak_create(value: LLVMValueRef) -> *mut LcWeak;
    pub fn lc_weak_get(weak: *const LcWeak) -> LLVMValueRef;
    pub fn lc_weak_dispose(weak: *mut LcWeak);
    pub fn lc_targets_initialize();
    pub fn lc_process_triple(text: LcSink);
    pub fn lc_triple_normalize(triple: LcStr, text: LcSink);
    pub fn lc_triple_architecture(triple: LcStr, text: LcSink);
    pub fn lc_triples_agree(first: LcStr, second: LcStr) -> bool;
    pub fn lc_target_create(options: *const LcTargetOptions, error: LcSink)
    -> LLVMTargetMachineRef;
    pub fn lc_target_accepts(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        error: LcSink,
    ) -> bool;
    pub fn lc_target_is_reusable(machine: LLVMTargetMachineRef, module: LLVMModuleRef) -> bool;
    pub fn lc_target_emit(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        assembly: bool,
        possible: *mut bool,
        bytes: LcSink,
        error: LcSink,
    ) -> u32;
    pub fn lc_target_can_express(triple: LcStr, module: LLVMModuleRef, error: LcSink) -> bool;
    pub fn lc_module_survey(module: LLVMModuleRef) -> LcSurvey;
    pub fn lc_type_class(type_: LLVMTypeRef) -> u32;
    pub fn lc_array_type(element: LLVMTypeRef, len: u64) -> LLVMTypeRef;
    pub fn lc_array_len(array: LLVMTypeRef) -> u64;
    pub fn lc_value_class(value: LLVMValueRef) -> u32;
    pub fn lc_value_function(value: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_value_hint_name(value: LLVMValueRef, name: LcStr);
    pub fn lc_constant_bits(
        value: LLVMValueRef,
        is_signed: bool,
        low: *mut u64,
        high: *mut u64,
    ) -> bool;
    pub fn lc_constant_double(value: LLVMValueRef, result: *mut f64) -> bool;
    pub fn lc_constant_from_words(
        type_: LLVMTypeRef,
        words: *const u64,
        len: usize,
    ) -> LLVMValueRef;
    pub fn lc_constant_bytes(context: LLVMContextRef, bytes: LcStr) -> LLVMValueRef;
    pub fn lc_constant_aggregate(type_: LLVMTypeRef, elements: LcOperands) -> LLVMValueRef;
    pub fn lc_constant_element(aggregate: LLVMValueRef, index: u32) -> LLVMValueRef;
    pub fn lc_constant_gep(
        type_: LLVMTypeRef,
        pointer: LLVMValueRef,
        indices: LcOperands,
        in_bounds: bool,
    ) -> LLVMValueRef;
    pub fn lc_constant_uncast(value: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_constant_words(value: LLVMValueRef, words: LcSink) -> bool;
    pub fn lc_constant_splat(vector: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_constant_form(
        value: LLVMValueRef,
        stepped: *mut LLVMTypeRef,
        in_bounds: *mut bool,
    ) -> u32;
    pub fn lc_constant_copy_data(data: LLVMValueRef, element: LLVMTypeRef) -> LLVMValueRef;
    pub fn lc_constant_base(
        module: LLVMModuleRef,
        pointer: LLVMValueRef,
        offset: *mut i64,
    ) -> LLVMValueRef;
    pub fn lc_constant_from_text(type_: LLVMTypeRef, text: LcStr) -> LLVMValueRef;
    pub fn lc_fold_binary(op: u32, a: LLVMValueRef, b: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_fold_fneg(value: LLVMValueRef) -> LLVMValueRef;
    pub fn lc_fold_compare(predicate: u32, a: LLVMValueRef, b: LLVMValueRef) -> bool;
    pub fn lc_fold_cast(cast: u32, value: LLVMValueRef, to: LLVMTypeRef) -> LLVMValueRef;
    pub fn lc_fold_intrinsic(name: LcStr, args: LcOperands) -> LLVMValueRef;
}
