//! What the back ends for AMD's and NVIDIA's GPUs read besides instructions.

use super::{Releases, releases};

/// Where the triple is `amdgpu` with the processor, as in `amdgpu9.0a`. They read `amdgcn` too.
pub(crate) const AMDGPU_TRIPLES: Releases = releases!(23);

/// The processor that a sub-architecture such as `9.0a` or `10.3` stands for.
pub(crate) fn amdgpu_processor(sub_architecture: &str) -> Option<String> {
    let (major, minor) = sub_architecture.split_once('.').unwrap_or((sub_architecture, ""));
    major.parse::<u8>().ok()?;
    if !minor.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return None;
    }
    Some(match (major, minor.len()) {
        ("6" | "7", 0) => format!("gfx{major}00"),
        ("8", 0) => "gfx801".to_owned(),
        (_, 0) => format!("gfx{major}-generic"),
        (_, 1) => format!("gfx{major}-{minor}-generic"),
        _ => format!("gfx{major}{minor}"),
    })
}

/// The keys of the module flag that states the version of AMD's code objects, times 100.
pub(crate) const CODE_OBJECT_KEYS: [(&[u8], Releases); 2] = [
    (b"amdgpu_code_object_version", releases!(17, 18)),
    (b"amdhsa_code_object_version", releases!(19)),
];

/// The version that moved a kernel's hidden arguments, and the releases that take it from the flag.
pub(crate) const CODE_OBJECT_5: (u64, Releases) = (500, releases!(17));
pub(crate) const CODE_OBJECT_4_BY_DEFAULT: (u64, Releases) = (400, releases!(13, 17));
/// It only adds the generic processors.
pub(crate) const CODE_OBJECT_6: (u64, Releases) = (600, releases!(19));
pub(crate) const CODE_OBJECT_6_IS_DEFAULT: Releases = releases!(21);

/// A property of a CUDA kernel, which is an annotation before it is an attribute.
pub(crate) struct KernelProperty {
    /// After `nvvm.`.
    pub attribute: &'static str,
    /// One for each of the attribute's comma-separated numbers.
    pub annotations: &'static [&'static str],
    /// The releases whose back end reads the annotations, or upgrades them.
    pub releases: Releases,
}

/// Where the back end reads the attributes.
pub(crate) const KERNEL_ATTRIBUTES: Releases = releases!(21);
pub(crate) const GRID_CONSTANT_ATTRIBUTE: Releases = releases!(22);
/// Where it reads `alignstack` on a parameter, in place of the annotation `align`.
pub(crate) const PARAMETER_ALIGNMENT_ATTRIBUTE: Releases = releases!(19);
pub(crate) const BLOCKS_ARE_CLUSTERS: Releases = releases!(22);

const fn property(
    attribute: &'static str,
    annotations: &'static [&'static str],
    releases: Releases,
) -> KernelProperty {
    KernelProperty { attribute, annotations, releases }
}

pub(crate) const KERNEL_PROPERTIES: &[KernelProperty] = &[
    property("maxntid", &["maxntidx", "maxntidy", "maxntidz"], Releases::ALWAYS),
    property("reqntid", &["reqntidx", "reqntidy", "reqntidz"], Releases::ALWAYS),
    property("cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"], releases!(20)),
    property("minctasm", &["minctasm"], Releases::ALWAYS),
    property("maxnreg", &["maxnreg"], releases!(4)),
    property("maxclusterrank", &["maxclusterrank"], releases!(18)),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sub_architecture_names_a_processor() {
        let pairs = [("9.0a", "gfx90a"), ("11.00", "gfx1100"), ("10.3", "gfx10-3-generic")];
        for (name, processor) in pairs.into_iter().chain([("11", "gfx11-generic"), ("7", "gfx700")])
        {
            assert_eq!(amdgpu_processor(name).as_deref(), Some(processor));
        }
        assert_eq!(amdgpu_processor(""), None);
    }
}
