//! Choosing one install, and explaining why none would do.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::directives::Directives;
use super::install::{self, Install, Reason};
use super::platform::Platform;
use super::problem::{Problem, Result};
use super::settings::{LINK, Linkage, PREFIX, Pin, Pointers, Settings, TYPED_THROUGH_EXPORT};
use super::shim::guest::Guest;
use super::shim::marker;
use super::version::{NEWEST_SUPPORTED, OLDEST_SUPPORTED, Version};
use super::{Environment, advice, places};

/// Finds the install that the settings call for.
pub fn choose(
    settings: &Settings,
    platform: &Platform,
    env: &Environment,
    directives: &mut Directives,
) -> Result<Install> {
    if let (Some(guest), None, None) = (&settings.guest, &settings.pin, &settings.prefix) {
        // The guest's own release needs no adaptation.
        let pin = Some(Pin { major: guest.major, source: String::new() });
        let mut its_directives = Directives::default();
        let its_own = Settings { pin, ..settings.clone() };
        if let Ok(install) = choose(&its_own, platform, env, &mut its_directives) {
            directives.append(its_directives);
            return Ok(install);
        }
    }
    let mut search = Search {
        settings,
        platform,
        env,
        seen: BTreeSet::new(),
        turned_down: Vec::new(),
        incomplete: None,
        has_foreign: false,
    };
    let install = match (&settings.llvm_sys_config, &settings.prefix) {
        (Some(config), _) => search.follow_llvm_sys(config)?,
        (None, Some(prefix)) => search.take_prefix(prefix)?,
        (None, None) => search.look_around(directives)?,
    };
    if install.version.major > NEWEST_SUPPORTED {
        directives.warn(&format!(
            "LLVM {} is newer than the newest release that this version of llvm-compat was tested \
             with ({NEWEST_SUPPORTED}); trying it all the same",
            install.version
        ));
    }
    directives.watch(&install.config);
    // Package managers keep the build dates of files, so only their folder shows an upgrade.
    let generated_headers = install.include_dirs().into_iter().map(|dir| dir.join("llvm/Config"));
    generated_headers.filter(|dir| dir.is_dir()).for_each(|dir| directives.watch(&dir));
    Ok(install)
}

struct Search<'a> {
    settings: &'a Settings,
    platform: &'a Platform,
    env: &'a Environment,
    seen: BTreeSet<PathBuf>,
    /// A line for each install that would not do.
    turned_down: Vec<String>,
    /// A release that would do if its development files were installed.
    incomplete: Option<u32>,
    /// Whether an install would do if it were built for the target.
    has_foreign: bool,
}

impl Search<'_> {
    fn follow_llvm_sys(&mut self, config: &Path) -> Result<Install> {
        // llvm-sys reports a bare name when it found the program on the PATH.
        let on_path = || places::on_path(self.env, config.to_str()?);
        let config = config.is_relative().then(on_path).flatten().unwrap_or(config.to_owned());
        let major = self.settings.best_major();
        let point_llvm_sys = |at: &str| {
            format!("set {}={at}, which llvm-sys reads", advice::llvm_sys_variable(major))
        };
        let Some(install) = self.consider(&config) else {
            return Err(self
                .problem("the one that llvm-sys links will not do")
                .fix(point_llvm_sys(&format!("/prefix/of/llvm-{major}"))));
        };
        match &self.settings.prefix {
            Some(prefix) if identity(prefix) != identity(&install.prefix) => {
                Err(Problem::new(format!(
                    "{PREFIX} is {}, but the feature `llvm-sys-{major}` asks for the LLVM that \
                     llvm-sys links: {} in {}",
                    prefix.display(),
                    install.version,
                    install.prefix.display()
                ))
                .fix(format!("unset {PREFIX}"))
                .fix(point_llvm_sys(&prefix.to_string_lossy())))
            }
            _ => Ok(install),
        }
    }

    fn take_prefix(&mut self, prefix: &Path) -> Result<Install> {
        if let Some(install) = self.consider_prefix(prefix) {
            return Ok(install);
        }
        let problem = self.problem(&format!("the one that {PREFIX} names will not do"));
        let meant =
            prefix.ancestors().skip(1).take(2).find(|dir| {
                prefix.starts_with(dir.join("bin")) && places::config_in(dir).is_file()
            });
        let problem = match meant {
            Some(meant) => problem.fix(format!("set {PREFIX}={}", meant.display())),
            None => problem.fix(format!(
                "set {PREFIX} to what `llvm-config --prefix` prints for such an LLVM, or unset it \
                 to have one searched for"
            )),
        };
        Err(self.with_installation_advice(problem))
    }

    fn look_around(&mut self, directives: &mut Directives) -> Result<Install> {
        let pinned = self.settings.pin.as_ref().map(|pin| pin.major);
        for (variable, prefix) in places::llvm_sys_prefixes(self.env, pinned) {
            let known = self.turned_down.len();
            // A program can hold only one LLVM, and that of a shim prefix is its host.
            let found = match marker::host_behind(&places::config_in(&prefix)) {
                Some(config) => self.consider(&config),
                None => self.consider_prefix(&prefix),
            };
            if let Some(install) = found {
                return Ok(install);
            }
            for line in &self.turned_down[known..] {
                directives.warn(&format!("ignoring {variable}: {line}"));
            }
        }
        let first_on_path = Vec::from_iter(places::on_path(self.env, "llvm-config"));
        let mut untested = Vec::new();
        let found = (self.newest_supported(first_on_path, &mut untested))
            .or_else(|| self.newest_supported(places::usual(self.env), &mut untested))
            .or_else(|| self.newest_supported(places::cached(self.env), &mut untested));
        // Of releases that are too new, the oldest is the likeliest to work.
        found.or_else(|| untested.into_iter().min_by_key(|install| install.version)).ok_or_else(
            || {
                let problem =
                    self.with_installation_advice(self.problem("found none that will do"));
                let problem =
                    problem.fix(format!("set {PREFIX} to the prefix of an install somewhere else"));
                match self.settings.guest {
                    Some(_) => problem,
                    None => problem.fix(
                        "build only the translator, which needs no LLVM: `default-features = false`",
                    ),
                }
            },
        )
    }

    /// The newest supported install that will do. Newer ones that would do go to `untested`.
    fn newest_supported(
        &mut self,
        configs: Vec<PathBuf>,
        untested: &mut Vec<Install>,
    ) -> Option<Install> {
        let mut candidates: Vec<_> = configs
            .into_iter()
            .filter_map(|config| Some((self.version_of(&config)?, config)))
            .collect();
        candidates.sort_by_key(|(version, _)| Reverse(*version));
        for (version, config) in candidates {
            match self.consider_release(&config, version) {
                Some(install) if version.major <= NEWEST_SUPPORTED => return Some(install),
                other => untested.extend(other),
            }
        }
        None
    }

    fn consider_prefix(&mut self, prefix: &Path) -> Option<Install> {
        let config = places::config_in(prefix);
        if config.is_file() {
            return self.consider(&config);
        }
        let reason = if prefix.exists() { "has no bin/llvm-config" } else { "does not exist" };
        self.turned_down.push(format!("{} {reason}", prefix.display()));
        None
    }

    fn consider(&mut self, config: &Path) -> Option<Install> {
        let version = self.version_of(config)?;
        self.consider_release(config, version)
    }

    /// Gives nothing for a program that was seen before, or that does not work.
    fn version_of(&mut self, config: &Path) -> Option<Version> {
        if !self.seen.insert(identity(config)) {
            return None;
        }
        let turn_down = |reason| self.turned_down.push(format!("{} {reason}", config.display()));
        let version = match marker::host_behind(config) {
            Some(_) => Err("belongs to a shim prefix, which cannot be a host".to_owned()),
            None => install::version_of(config),
        };
        version.map_err(turn_down).ok()
    }

    fn consider_release(&mut self, config: &Path, version: Version) -> Option<Install> {
        let verdict = self.check_version(version.major).and_then(|()| {
            let install = Install::probe(config, version)?;
            self.check_contents(&install).map(|()| install)
        });
        let place = config.display();
        let turn_down =
            |reason| self.turned_down.push(format!("LLVM {version} ({place}) {reason}"));
        verdict.map_err(turn_down).ok()
    }

    fn check_version(&self, major: u32) -> std::result::Result<(), Reason> {
        match &self.settings.pin {
            _ if major < OLDEST_SUPPORTED => Err("is too old".into()),
            Some(pin) if pin.major != major => Err(format!("is not release {}", pin.major)),
            _ if !self.settings.pointers_exist_on(major) => Err("has no typed pointers".into()),
            _ => self.settings.guest.as_ref().map_or(Ok(()), |guest| guest.check_host(major)),
        }
    }

    fn check_contents(&mut self, install: &Install) -> std::result::Result<(), Reason> {
        if !self.platform.can_link(&install.triple) {
            self.has_foreign = true;
            let triple = &self.platform.triple;
            return Err(format!("is built for {}, not for {triple}", install.triple));
        }
        let offers = |linkage| install.offers(linkage, self.platform);
        let lib_dir = install.lib_dir.display();
        let missing = match self.settings.linkage {
            _ if !install.has_headers() => format!("headers in {}", install.include_dir.display()),
            Some(linkage) if !offers(linkage) => format!("{linkage} libraries in {lib_dir}"),
            None if !offers(Linkage::Shared) && !offers(Linkage::Static) => {
                format!("libraries in {lib_dir}")
            }
            _ => return Ok(()),
        };
        self.incomplete.get_or_insert(install.version.major);
        Err(format!("has no {missing}"))
    }

    fn problem(&self, outcome: &str) -> Problem {
        let problem = Problem::new(format!("wanted {}, but {outcome}", self.settings.wanted()));
        if self.turned_down.is_empty() {
            let nowhere = "there is no llvm-config on the PATH or in the usual places";
            return problem.details([nowhere.to_owned()]);
        }
        problem.details(self.turned_down.iter().cloned())
    }

    fn with_installation_advice(&self, mut problem: Problem) -> Problem {
        if self.has_foreign && self.incomplete.is_none() {
            // The usual packages are for the build machine.
            return problem.fix(format!(
                "get an LLVM that is built for {}; see \"Cross-compiling\" in docs/hosts.md",
                self.platform.triple
            ));
        }
        let pinned = self.settings.pin.as_ref().map(|pin| pin.major);
        let guest = self.settings.guest.as_ref();
        // A pin may be the very release that the guest cannot use.
        let usable =
            pinned.filter(|&major| guest.is_none_or(|guest| guest.check_host(major).is_ok()));
        let release = usable.or(self.incomplete).or(guest.map(|guest| guest.major));
        problem = problem.fix(advice::install_llvm(release, self.settings.best_major(), self.env));
        if let Some(advice) = guest.and_then(Guest::advice) {
            problem = problem.fix(advice);
        }
        if self.settings.pointers == Some(Pointers::Typed) {
            problem = problem.fix(TYPED_THROUGH_EXPORT);
        }
        if self.settings.linkage.is_some() && self.incomplete.is_some() {
            problem = problem.fix(format!("unset {LINK}"));
        }
        problem
    }
}

/// The same for all names of one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
