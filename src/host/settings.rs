//! What the user asked for, through features and variables, checked for contradictions.

use std::fmt;
use std::path::PathBuf;

use super::Environment;
use super::problem::{Problem, Result};
use super::shim::guest::Guest;
use super::shim::marker;
use super::version::{
    NEWEST_SUPPORTED, NEWEST_TYPED_BY_DEFAULT, NEWEST_WITH_TYPED_POINTERS, OLDEST_SUPPORTED,
    Version,
};

pub const PREFIX: &str = "LLVM_COMPAT_PREFIX";
pub const VERSION: &str = "LLVM_COMPAT_VERSION";
pub const LINK: &str = "LLVM_COMPAT_LINK";
pub const LOAD_BY: &str = "LLVM_COMPAT_LOAD_BY";
pub const POINTERS: &str = "LLVM_COMPAT_POINTERS";

/// Defines the words that a variable accepts.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident from $variable:ident { $($variant:ident = $word:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }

        impl $name {
            fn read(env: &Environment) -> Result<Option<Self>> {
                match env.get($variable)? {
                    None => Ok(None),
                    $(Some($word) => Ok(Some(Self::$variant)),)+
                    Some(other) => Err(misspelt($variable, other, &[$($word),+])),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $word),+ })
            }
        }
    };
}

choice!(Linkage from LINK { Shared = "shared", Static = "static" });
choice!(Pointers from POINTERS { Typed = "typed", Opaque = "opaque" });
choice! {
    /// How a program names a shared library to the loader.
    LoadBy from LOAD_BY { Path = "path", Name = "name" }
}

fn misspelt(variable: &str, value: &str, words: &[&str]) -> Problem {
    let settings: Vec<_> = words.iter().map(|word| format!("{variable}={word}")).collect();
    Problem::new(format!("{variable} is `{value}`, but it must be `{}`", words.join("` or `")))
        .fix(format!("set {}, or unset it", settings.join(" or ")))
}

/// A demand for one major version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    pub major: u32,
    /// Who demands it, such as "the feature `llvm-17`".
    pub source: String,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub pin: Option<Pin>,
    pub prefix: Option<PathBuf>,
    pub linkage: Option<Linkage>,
    pub load_by: Option<LoadBy>,
    pub pointers: Option<Pointers>,
    /// The `llvm-config` of the LLVM that the user's llvm-sys links, under an `llvm-sys-NN` feature.
    pub llvm_sys_config: Option<PathBuf>,
    /// The release that the host is to answer as.
    pub guest: Option<Guest>,
}

impl Settings {
    pub fn read(env: &Environment) -> Result<Self> {
        let pin = read_pin(env)?;
        let llvm_sys_config =
            pin.as_ref().and_then(|pin| env.cargo(&format!("DEP_LLVM_{}_CONFIG_PATH", pin.major)));
        let llvm_sys_config = llvm_sys_config.map(PathBuf::from);
        // Under `llvm-compat shim`, the release that llvm-sys pins is the guest.
        let behind_shim = llvm_sys_config.as_deref().and_then(marker::host_behind);
        let settings = Self {
            pin: pin.filter(|_| behind_shim.is_none()),
            prefix: env.absolute_path(PREFIX)?,
            linkage: Linkage::read(env)?,
            load_by: LoadBy::read(env)?,
            pointers: Pointers::read(env)?,
            llvm_sys_config: behind_shim.or(llvm_sys_config),
            guest: read_guest(env)?,
        };
        settings.check_agreement()?;
        Ok(settings)
    }

    fn check_agreement(&self) -> Result<()> {
        let Some(Pin { major, source }) = &self.pin else { return Ok(()) };
        if !self.pointers_exist_on(*major) {
            return Err(Problem::new(format!(
                "{POINTERS}=typed needs LLVM {OLDEST_SUPPORTED} to {NEWEST_WITH_TYPED_POINTERS}, \
                 but {source} asks for LLVM {major}"
            ))
            .fix(TYPED_THROUGH_EXPORT));
        }
        if let (Some(linkage), Some(_)) = (self.linkage, &self.llvm_sys_config) {
            return Err(Problem::new(format!(
                "{LINK}={linkage} cannot be honoured: with the feature `llvm-sys-{major}` it is \
                 llvm-sys that links LLVM"
            ))
            .fix(format!(
                "unset {LINK}, and choose with llvm-sys's feature `force-static` or `force-dynamic`"
            )));
        }
        Ok(())
    }

    pub fn pointers_exist_on(&self, major: u32) -> bool {
        self.pointers != Some(Pointers::Typed) || major <= NEWEST_WITH_TYPED_POINTERS
    }

    /// The mode of new modules.
    pub fn default_pointers(&self, major: u32) -> Pointers {
        let typed = major <= NEWEST_TYPED_BY_DEFAULT;
        self.pointers.unwrap_or(if typed { Pointers::Typed } else { Pointers::Opaque })
    }

    /// The newest supported release that the settings allow.
    pub fn best_major(&self) -> u32 {
        match &self.pin {
            Some(pin) => pin.major,
            None if self.pointers == Some(Pointers::Typed) => NEWEST_WITH_TYPED_POINTERS,
            None => self.guest.as_ref().map_or(NEWEST_SUPPORTED, Guest::newest_host),
        }
    }

    /// The LLVM that would do, in words.
    pub fn wanted(&self) -> String {
        let oldest = self.guest.as_ref().map_or(OLDEST_SUPPORTED, Guest::oldest_host);
        let mut wanted = match &self.pin {
            Some(Pin { major, source }) => format!("LLVM {major} (for {source})"),
            None => format!("LLVM {oldest} to {}", self.best_major()),
        };
        if let Some(Guest { major, is_typed }) = self.guest {
            let pointers = if is_typed { "typed" } else { "opaque" };
            wanted += &format!(" to answer as LLVM {major} with {pointers} pointers");
        }
        if self.pointers == Some(Pointers::Typed) {
            wanted += &format!(" with typed pointers (for {POINTERS}=typed)");
        }
        if let Some(linkage) = self.linkage {
            wanted += &format!(" with {linkage} libraries (for {LINK}={linkage})");
        }
        wanted
    }
}

pub const TYPED_THROUGH_EXPORT: &str =
    "unset LLVM_COMPAT_POINTERS: `Module::export` writes typed pointers on every LLVM";

fn read_pin(env: &Environment) -> Result<Option<Pin>> {
    let by_feature = (OLDEST_SUPPORTED..=NEWEST_SUPPORTED).filter_map(|major| {
        // `llvm-sys-NN` implies `llvm-NN`, so it is the one that the user wrote.
        let features = [format!("llvm-sys-{major}"), format!("llvm-{major}")];
        let feature = features.into_iter().find(|feature| env.has_feature(feature))?;
        Some(Pin { major, source: format!("the feature `{feature}`") })
    });
    let mut pins: Vec<_> = by_feature.collect();
    let features = pins.len();
    pins.extend(read_version(env)?);
    if pins.iter().all(|pin| pin.major == pins[0].major) {
        return Ok(pins.into_iter().next());
    }
    let problem = Problem::new("a program can hold only one LLVM, but several were asked for")
        .details(pins.iter().map(|pin| format!("{} asks for LLVM {}", pin.source, pin.major)));
    Err(if features > 1 {
        problem.fix(
            "keep one of the features. Only applications should pin; this shows who enables each:\n    \
             cargo tree --edges features --invert llvm-compat",
        )
    } else {
        problem.fix(format!("unset {VERSION}, or drop the feature"))
    })
}

fn read_guest(env: &Environment) -> Result<Option<Guest>> {
    let is_enabled = |major: &u32| env.has_feature(&format!("shim-{major}"));
    match (OLDEST_SUPPORTED..=NEWEST_SUPPORTED).filter(is_enabled).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [major] => Guest::new(major).map(Some),
        ref several => Err(Problem::new("the host can answer as only one release")
            .details(several.iter().map(|major| format!("the feature `shim-{major}` is enabled")))
            .fix(
                "keep one of the features; this shows who enables each:\n    \
                 cargo tree --edges features --invert llvm-compat",
            )),
    }
}

fn read_version(env: &Environment) -> Result<Option<Pin>> {
    let Some(text) = env.get(VERSION)? else { return Ok(None) };
    let range = format!("from {OLDEST_SUPPORTED} to {NEWEST_SUPPORTED}");
    let example = |major| format!("set it to a major version {range}, such as {VERSION}={major}");
    match text.parse::<u32>() {
        Ok(major) if major >= OLDEST_SUPPORTED => {
            Ok(Some(Pin { major, source: format!("{VERSION}={major}") }))
        }
        Ok(major) => Err(Problem::new(format!(
            "{VERSION} is {major}, but the oldest LLVM to build against is {OLDEST_SUPPORTED}; \
             IR for older readers comes from `Module::export`"
        ))
        .fix(example(OLDEST_SUPPORTED))),
        Err(_) => {
            let meant = Version::parse(text).map_or(NEWEST_SUPPORTED, |version| version.major);
            Err(Problem::new(format!("{VERSION} is `{text}`, which is not a major version"))
                .fix(example(meant.max(OLDEST_SUPPORTED))))
        }
    }
}
