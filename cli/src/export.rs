//! One page that holds the viewer and the logs.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use buildfold_core::LineBreaks;
use buildfold_core::secrets::Masker;
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use crate::arguments::{Input, Page};
use crate::contents::{Contents, Held, Request, Shown};
use crate::plain_page::{self, Heading};
use crate::plain_table;
use crate::site::{PAGE_STYLE, built, require_viewer};

/// The page needs nothing from any server, and may ask for nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; \
    connect-src blob:; style-src 'unsafe-inline'; img-src data:";
/// A multiple of 3, so that each piece is whole in base64.
const PIECE_BYTES: usize = 3 << 19;

/// The page stays in the temporary folder, readable by its owner alone, since the browser may load it again.
pub fn open_in_browser(input: &Input, page: &Page) -> Result<()> {
    let baseline = page.baseline.as_deref();
    let contents = Request { input, baseline, output: None, is_masked: false, packs_text: true }.load()?;
    let html = html(&contents, page)?;
    let (_, path) = tempfile::Builder::new().prefix("buildfold-").suffix(".html").tempfile()?.keep()?;
    std::fs::write(&path, html)?;
    println!("{}", path.display());
    opener::open_browser(&path).context("no browser could be started; open the page above yourself")
}

pub fn html(contents: &Contents, page: &Page) -> Result<String> {
    require_viewer()?;
    let (heading, baseline) = (Heading::of(contents), contents.baseline.as_ref());
    let (name, options, packed, bundle) = match &contents.shown {
        Shown::Log(log) => (&log.loaded.name, log.loaded.build.log().options(), &log.packed, None),
        Shown::Batch(bundle) => (&bundle.name, &bundle.options, &bundle.packed, Some(bundle)),
    };
    let findings = match &contents.shown {
        Shown::Log(log) => plain_page::cause(&log.loaded.build, false),
        Shown::Batch(bundle) => plain_table::table(bundle, false),
    };
    let has_secret = |address: &String| Masker::new(&contents.rules).mask(address) != *address;
    ensure!(!page.viewer.iter().any(has_secret), "the viewer's address has a secret in it, so links cannot lead there");
    let list = |texts: &[String]| serde_json::to_string(texts).ok().filter(|_| !texts.is_empty());
    let attributes = [
        ("data-name", Some(name.clone())),
        ("data-files", bundle.map(|bundle| serde_json::to_string(&bundle.files)).transpose()?),
        ("data-file", bundle.and_then(|bundle| bundle.opened.clone())),
        ("data-notices", list(bundle.map_or(contents.shown.notices(), |bundle| &bundle.left_out))),
        ("data-baseline", baseline.map(|baseline| baseline.loaded.name.clone())),
        ("data-baseline-notices", baseline.and_then(|baseline| list(baseline.loaded.build.log().notices()))),
        ("data-formats", list(&contents.formats)),
        ("data-masked", (contents.masked > 0).then(|| contents.masked.to_string())),
        ("title", options.title.clone()),
        ("exit-code", options.exit_code.map(|code| code.to_string())),
        ("as-it-came", options.as_it_came.then(String::new)),
        ("viewer", page.viewer.clone()),
    ];
    let attributes: String = attributes
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" {name}=\"{}\"", attribute(&value?))))
        .collect();
    let mut html = format!(
        "{}<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n<link rel=\"icon\" href=\"data:,\">\n<style>{PAGE_STYLE}</style>\n\
         <build-fold page holds-log{attributes}><div>\n<h1>{} {}: {}</h1>\n{}{findings}\
         <p>The whole log shows where scripts may run. <code>buildfold html --no-script</code> writes a page that needs none.</p>\n\
         </div></build-fold>\n",
        heading.head(),
        heading.outcome.sign(),
        heading.verdict,
        text(&heading.title),
        plain_page::notices(contents),
    );
    let is_flattened = |held: &Held| held.loaded.build.log().line_breaks() == LineBreaks::Recovered;
    let may_need_weights = match &contents.shown {
        Shown::Log(log) => is_flattened(log) || baseline.is_some_and(is_flattened),
        Shown::Batch(_) => true,
    };
    let held: [(&str, &[u8]); 6] = [
        ("expander", built!("buildfold-expander.wasm.packed")),
        ("page", built!("buildfold-page.wasm.packed")),
        ("worker", built!("buildfold-worker.wasm.packed")),
        ("weights", if may_need_weights { built!("buildfold-weights.bin.packed") } else { &[] }),
        ("log", packed),
        ("baseline", baseline.map_or(&[], |baseline| &baseline.packed)),
    ];
    for (id, piece) in held.iter().flat_map(|(id, bytes)| bytes.chunks(PIECE_BYTES).map(move |piece| (id, piece))) {
        writeln!(
            html,
            "<script type=\"application/octet-stream\" data-holds=\"{id}\">{}</script>",
            STANDARD.encode(piece)
        )?;
    }
    writeln!(html, "<script type=\"module\">\n{}</script>\n</html>", str::from_utf8(built!("embedded.js"))?)?;
    Ok(html)
}
