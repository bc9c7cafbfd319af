//! The releases of LLVM under Apple's toolchains. None of them has been tested.

/// The first build of Apple's clang on a release, the Xcode that brought it, and the release.
const TOOLCHAINS: &[(u32, (u32, u32), u32)] = &[
    (0, (0, 0), 3),
    (900, (9, 0), 4),
    (902, (9, 3), 5),
    (1000, (10, 0), 6),
    (1001, (10, 2), 7),
    (1100, (11, 0), 8),
    (1103, (11, 4), 9),
    (1200, (12, 0), 10),
    (1205, (12, 5), 11),
    (1300, (13, 0), 12),
    (1316, (13, 3), 13),
    (1400, (14, 0), 14),
    (1403, (14, 3), 15),
    (1500, (15, 0), 16),
    (1600, (16, 0), 17),
    (1700, (16, 3), 19),
];

/// For a build such as the 1500 of `clang-1500.3.9.4`.
pub(crate) fn release_of_build(build: u32) -> Option<u32> {
    TOOLCHAINS.iter().rfind(|row| row.0 <= build).map(|row| row.2)
}

/// For a name such as `xcode-15.3` or `apple-clang-1500.3.9.4`.
pub(crate) fn release_named(name: &str) -> Option<u32> {
    let numbers =
        |text: &str| text.split('.').map(|it| it.parse().ok()).collect::<Option<Vec<_>>>();
    if let Some(build) = name.strip_prefix("apple-clang-") {
        return release_of_build(numbers(build)?[0]);
    }
    let version = numbers(name.strip_prefix("xcode-")?)?;
    let version = (version[0], version.get(1).copied().unwrap_or(0));
    TOOLCHAINS.iter().rfind(|row| row.1 <= version).map(|row| row.2)
}
