//! Takes `spir` bitcode through the SPIR-V translator and runs its kernels on the CPU under PoCL.

#![allow(dead_code)] // Each test program uses its own part.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use libloading::Library;

use crate::support::{succeed, tool, tool_prefix};

/// The SPIR-V that the translator for LLVM 14 makes of `bitcode`. It must pass `spirv-val`.
#[track_caller]
pub fn valid_spirv(bitcode: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("kernel.bc"), folder.path().join("kernel.spv"));
    std::fs::write(&input, bitcode).unwrap();
    succeed(tool("spirv", "llvm-spirv").arg(&input).arg("-o").arg(&output));
    succeed(tool("spirv", "spirv-val").arg(&output));
    std::fs::read(output).unwrap()
}

/// A number that can be passed to a kernel: any bytes are a valid value of it.
pub trait Number: Copy {}
impl Number for i32 {}
impl Number for u32 {}
impl Number for i64 {}
impl Number for u64 {}
impl Number for f32 {}
impl Number for f64 {}

/// One argument of a kernel.
pub enum Argument<'a> {
    /// Global memory, which is copied back after the run.
    Buffer(&'a mut [u8]),
    /// A number.
    Scalar(Vec<u8>),
}

impl<'a> Argument<'a> {
    pub fn buffer<T: Number>(items: &'a mut [T]) -> Self {
        Self::Buffer(bytes_of(items))
    }

    pub fn scalar<T: Number>(value: T) -> Self {
        Self::Scalar(bytes_of(&mut [value]).to_vec())
    }
}

fn bytes_of<T: Number>(items: &mut [T]) -> &mut [u8] {
    let len = size_of_val(items);
    // SAFETY: a `Number` has no padding and no invalid bit pattern.
    unsafe { std::slice::from_raw_parts_mut(items.as_mut_ptr().cast(), len) }
}

type Handle = *mut c_void;

const DEVICE_TYPE_CPU: u64 = 1 << 1;
const MEM_COPY_HOST_PTR: u64 = 1 << 5;
const PROGRAM_BUILD_LOG: u32 = 0x1183;
const BLOCKING: u32 = 1;
/// For the callbacks, event lists and property lists that are not used here.
const NONE: *const c_void = null();

/// PoCL itself, so that no other driver on the machine is picked.
fn driver() -> &'static Library {
    static DRIVER: OnceLock<Library> = OnceLock::new();
    DRIVER.get_or_init(|| {
        // SAFETY: loading the OpenCL loader runs only its own initialisers.
        unsafe { Library::new(tool_prefix("pocl").join("lib/libOpenCL.so.1")) }.unwrap()
    })
}

/// Calls an OpenCL function with arguments of the stated types.
macro_rules! call {
    ($name:ident($($value:expr => $ty:ty),*) -> $result:ty) => {{
        let name = stringify!($name).as_bytes();
        let function = driver().get::<unsafe extern "C" fn($($ty),*) -> $result>(name).unwrap();
        function($($value),*)
    }};
}

/// Calls an OpenCL function that returns a status, which must be success.
macro_rules! check {
    ($name:ident($($value:expr => $ty:ty),*)) => {
        assert_eq!(call!($name($($value => $ty),*) -> i32), 0, stringify!($name))
    };
}

/// Calls an OpenCL function that returns a new object and takes a place for its status last.
macro_rules! create {
    ($name:ident($($value:expr => $ty:ty),*)) => {{
        let mut status = 0;
        let handle = call!($name($($value => $ty,)* &mut status => *mut i32) -> Handle);
        assert_eq!(status, 0, stringify!($name));
        handle
    }};
}

/// A SPIR-V module that PoCL has built for the CPU.
pub struct Program {
    context: Handle,
    queue: Handle,
    program: Handle,
}

impl Program {
    /// Panics with the build log if PoCL refuses the module.
    pub fn build(spirv: &[u8]) -> Self {
        let (mut platform, mut device): (Handle, Handle) = (null_mut(), null_mut());
        // SAFETY: the types are those of CL/cl.h, and each pointer is to as many items as stated.
        unsafe {
            check!(clGetPlatformIDs(
                1 => u32, &mut platform => *mut Handle, null_mut() => *mut u32));
            check!(clGetDeviceIDs(platform => Handle, DEVICE_TYPE_CPU => u64,
                1 => u32, &mut device => *mut Handle, null_mut() => *mut u32));
            let context = create!(clCreateContext(NONE => *const c_void,
                1 => u32, &device => *const Handle, NONE => *const c_void, NONE => *const c_void));
            let queue =
                create!(clCreateCommandQueue(context => Handle, device => Handle, 0 => u64));
            let program = create!(clCreateProgramWithIL(
                context => Handle, spirv.as_ptr() => *const u8, spirv.len() => usize));
            let status = call!(clBuildProgram(program => Handle, 1 => u32, &device => *const Handle,
                c"".as_ptr() => *const c_char, NONE => *const c_void, NONE => *const c_void) -> i32);
            let built = Self { context, queue, program };
            assert_eq!(status, 0, "PoCL refuses the module:\n{}", built.log(device));
            built
        }
    }

    fn log(&self, device: Handle) -> String {
        let (mut log, mut len) = (vec![0_u8; 1 << 20], 0);
        // SAFETY: the types are those of CL/cl.h, and `log` is as long as stated.
        unsafe {
            check!(clGetProgramBuildInfo(self.program => Handle, device => Handle,
                PROGRAM_BUILD_LOG => u32, log.len() => usize, log.as_mut_ptr() => *mut u8,
                &mut len => *mut usize));
        }
        String::from_utf8_lossy(&log[..len]).into_owned()
    }

    /// Runs `items` work-items of the kernel `name`, in groups of `group`.
    ///
    /// # Safety
    ///
    /// The kernel runs in this process, so it must stay inside the buffers that it is given.
    pub unsafe fn run(&self, name: &str, items: usize, group: usize, arguments: &mut [Argument]) {
        let name = CString::new(name).unwrap();
        // SAFETY: the types are those of CL/cl.h, and the caller vouches for the kernel.
        unsafe {
            let kernel =
                create!(clCreateKernel(self.program => Handle, name.as_ptr() => *const c_char));
            let buffers: Vec<_> =
                (0..).zip(&*arguments).map(|(i, given)| self.pass(kernel, i, given)).collect();
            check!(clEnqueueNDRangeKernel(self.queue => Handle, kernel => Handle, 1 => u32,
                null() => *const usize, &items => *const usize, &group => *const usize,
                0 => u32, NONE => *const c_void, NONE => *const c_void));
            for (argument, buffer) in arguments.iter_mut().zip(buffers) {
                let (Argument::Buffer(bytes), Some(buffer)) = (argument, buffer) else { continue };
                check!(clEnqueueReadBuffer(self.queue => Handle, buffer => Handle, BLOCKING => u32,
                    0 => usize, bytes.len() => usize, bytes.as_mut_ptr() => *mut u8,
                    0 => u32, NONE => *const c_void, NONE => *const c_void));
                check!(clReleaseMemObject(buffer => Handle));
            }
            check!(clReleaseKernel(kernel => Handle));
        }
    }

    /// Sets one argument of a kernel, and returns the device's buffer if it needs one.
    fn pass(&self, kernel: Handle, index: u32, argument: &Argument) -> Option<Handle> {
        // SAFETY: the types are those of CL/cl.h, and both calls copy the bytes they are given.
        unsafe {
            let set = |len: usize, bytes: *const u8| {
                check!(clSetKernelArg(
                    kernel => Handle, index => u32, len => usize, bytes => *const u8));
            };
            match argument {
                Argument::Scalar(bytes) => {
                    set(bytes.len(), bytes.as_ptr());
                    None
                }
                Argument::Buffer(bytes) => {
                    let buffer = create!(clCreateBuffer(self.context => Handle,
                        MEM_COPY_HOST_PTR => u64, bytes.len() => usize, bytes.as_ptr() => *const u8));
                    set(size_of::<Handle>(), (&raw const buffer).cast());
                    Some(buffer)
                }
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: these are the three objects that `build` made, each released once.
        unsafe {
            check!(clReleaseProgram(self.program => Handle));
            check!(clReleaseCommandQueue(self.queue => Handle));
            check!(clReleaseContext(self.context => Handle));
        }
    }
}
