//! The build script's work: choose the host, compile the adaptor against it, and tell Cargo.

mod adaptor;
mod c_runtime;
mod guard;
mod link_inputs;
mod publish;
mod rustc;
mod toolchain;

use crate::host::directives::Directives;
use crate::host::objects::Cache;
use crate::host::platform::Platform;
use crate::host::problem::Result;
use crate::host::settings::Settings;
use crate::host::shim::guest::Pair;
use crate::host::shim::{self, Role, Shim};
use crate::host::{Environment, link, search};

/// Does all the work and returns the lines to print for Cargo.
pub fn configure(env: &Environment) -> Result<String> {
    let mut directives = Directives::default();
    publish::declare_cfgs(&mut directives);
    if env.get("DOCS_RS")?.is_some() {
        publish::placeholder(&mut directives);
    } else {
        configure_for_host(env, &mut directives)?;
    }
    for name in env.names_read() {
        directives.add("rerun-if-env-changed", name);
    }
    Ok(directives.to_string())
}

fn configure_for_host(env: &Environment, directives: &mut Directives) -> Result<()> {
    let platform = Platform::of_target(env);
    let settings = Settings::read(env)?;
    let install = search::choose(&settings, &platform, env, directives)?;
    c_runtime::check(&install, &platform, env)?;
    let compiler = toolchain::find_compiler(&install, &platform, env)?;
    let mut plan = link::plan(&install, &settings, &platform, &|name| compiler.find_library(name))?;

    let out_dir = env.out_dir();
    directives.add("rustc-link-search", format!("native={}", out_dir.display()));
    adaptor::build(&install, &compiler, env, directives)?;
    guard::build(&install, &plan, &platform, &compiler, env, directives)?;
    if let Some(guest) = &settings.guest {
        shim::check_platform(&platform)?;
        let pair = Pair { guest: guest.major, host: install.version.major };
        let objects = &Cache::of_build(env)?;
        let shim =
            Shim { pair, role: Role::Feature, install: &install, compiler: &compiler, objects };
        directives.warn(&shim.add_to(&mut plan, &out_dir.join("shim"))?);
        publish::shim(pair, directives);
    }
    link_inputs::emit(&plan, &compiler, env, directives)?;
    plan.emit(directives);
    publish::host(&install, &settings, &plan, &platform, directives);
    Ok(())
}
