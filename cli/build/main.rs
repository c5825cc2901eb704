//! Builds the viewer for WebAssembly and leaves its files in `OUT_DIR`, for the command to carry.
//!
//! wasm-bindgen runs as a library, so the wasm32 target is all that must be installed.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const MODULES: [(&str, &str); 4] =
    [("page", "Page"), ("worker", "Worker"), ("unpacker", "Unpacker"), ("expander", "Expander")];
/// What an exported page unpacks with the expander.
const EXPANDED: [&str; 2] = ["buildfold-page.wasm", "buildfold-worker.wasm"];
const STYLES: [&str; 6] = ["theme", "shell", "side", "log", "compare", "batch"];
/// The weights of line recovery. They are in no module, as only a flattened log needs them.
const WEIGHTS: &str = "buildfold-weights.bin";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the command lives in the workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if env::var_os("CARGO_FEATURE_VIEWER").is_none() {
        println!("cargo::rerun-if-changed=build");
        return leave_out_viewer(&out);
    }
    for input in ["src", "www", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    // With this set, the modules keep their functions' names for a profiler.
    println!("cargo::rerun-if-env-changed=BUILDFOLD_PROFILE");
    let modules = compile(root, &out)?;
    let [page, worker, unpacker, expander] = MODULES.map(|names| bind(&modules, names, &out));
    write_asset(&out, WEIGHTS, &fs::read(root.join("src/input/lines/recovery/weights.bin"))?)?;
    let read = |path: &str| {
        let source = fs::read_to_string(root.join("www").join(path));
        source.map(|source| without_comments(&source)).with_context(|| format!("reading www/{path}"))
    };

    let (page, worker) = (page?, worker? + &read("js/worker.js")?);
    let styles = STYLES.iter().map(|name| read(&format!("style/{name}.css"))).collect::<Result<String>>()?;
    let element = |worker_source: &str| -> Result<String> {
        let (worker_source, styles) = (serde_json::to_string(worker_source)?, serde_json::to_string(&styles)?);
        Ok(format!(
            "{page}const WORKER_SOURCE = {worker_source};\nconst STYLES = {styles};\n{}",
            read("js/element.js")?
        ))
    };
    let served = read("js/served.js")?.replace("export const servedAssets", "const assets");
    fs::write(out.join("buildfold.js"), served + &element(&(unpacker? + &worker))?)?;
    let embedded = read("js/embedded.js")?.replace("export const embeddedAssets", "const assets");
    // An exported page holds its log unpacked, and so has no unpacker.
    fs::write(out.join("embedded.js"), expander? + &embedded + &element(&worker)?)?;
    Ok(())
}

/// Writes the viewer's files empty, as the command includes them by name.
fn leave_out_viewer(out: &Path) -> Result<()> {
    let modules = MODULES.map(|(name, _)| format!("buildfold-{name}.wasm"));
    let assets = modules.into_iter().chain([WEIGHTS.into()]).flat_map(|name| [format!("{name}.packed"), name]);
    for name in assets.chain(["buildfold.js".into(), "embedded.js".into()]) {
        fs::write(out.join(name), "")?;
    }
    Ok(())
}

/// Returns the folder with the modules.
fn compile(root: &Path, out: &Path) -> Result<PathBuf> {
    // `OUT_DIR` is TARGET/PROFILE/build/PACKAGE/HASH/out. Every profile shares one build of the viewer.
    let target_dir = out.ancestors().nth(5).context("OUT_DIR is too shallow")?.join("viewer");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args([
        "build",
        "--locked",
        "--package=buildfold-www",
        "--profile=viewer",
        "--target",
        TARGET,
    ]);
    cargo.arg("--target-dir").arg(&target_dir);
    // The outer build's flags and wrappers, clippy's among them, are not meant for this one.
    for name in ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS", "CARGO_BUILD_TARGET"] {
        cargo.env_remove(name);
    }
    // Panic messages would otherwise carry the builder's paths into the site.
    let cargo_home =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| env::home_dir().map(|home| home.join(".cargo")));
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
    flags.extend(cargo_home.map(|home| format!("--remap-path-prefix={}=cargo", home.display())));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    ensure!(cargo.status()?.success(), "the viewer did not build; it needs `rustup target add {TARGET}`");
    Ok(target_dir.join(TARGET).join("viewer"))
}

/// Writes a module's WebAssembly, and returns its bindings as a function that takes the glue.
fn bind(modules: &Path, (name, title): (&str, &str), out: &Path) -> Result<String> {
    let mut output = Bindgen::new()
        .input_path(modules.join(format!("{name}.wasm")))
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_name_section(env::var_os("BUILDFOLD_PROFILE").is_none())
        .remove_producers_section(true)
        .generate_output()?;
    write_asset(out, &format!("buildfold-{name}.wasm"), &output.wasm_mut().emit_wasm())?;
    Ok(format!("function bind{title}(glue) {{\n{}return wasm_bindgen;\n}}\n", without_comments(output.js())))
}

/// Writes a file as it is for the site, and packed for exported pages.
///
/// LZMA takes a quarter less room than gzip, which is all that every browser can unpack by itself.
fn write_asset(out: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let file = fs::File::create(out.join(format!("{name}.packed")))?;
    if EXPANDED.contains(&name) {
        let options = LzmaOptions { dict_size: 4 << 20, pb: 0, ..LzmaOptions::with_preset(6) };
        let mut packer = LzmaWriter::new_use_header(BufWriter::new(file), &options, Some(bytes.len() as u64))?;
        packer.write_all(bytes)?;
        packer.finish()?.flush()?;
    } else {
        let mut packer = GzEncoder::new(file, Compression::best());
        packer.write_all(bytes)?;
        packer.finish()?;
    }
    Ok(fs::write(out.join(name), bytes)?)
}

/// Drops indentation and the lines that are comments, which every exported page would otherwise hold.
fn without_comments(source: &str) -> String {
    let mut is_in_comment = false;
    let is_code = |line: &&str| {
        let is_comment =
            is_in_comment || (line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len()));
        is_in_comment = is_comment && !line.ends_with("*/");
        !(is_comment || line.is_empty() || line.starts_with("//"))
    };
    source.lines().map(str::trim).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}
