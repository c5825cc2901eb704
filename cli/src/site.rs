//! The static site, which the command carries.

use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use tiny_http::{Header, Response, Server};

use crate::output;

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}
pub(crate) use built;

pub static PAGE_STYLE: &str = include_str!("../../www/style/index.css");

/// Each file's name, media type and contents.
static FILES: &[(&str, &str, &[u8])] = &[
    ("index.html", "text/html; charset=utf-8", include_bytes!("../../index.html")),
    ("index.css", "text/css", PAGE_STYLE.as_bytes()),
    ("buildfold.js", "text/javascript", built!("buildfold.js")),
    ("buildfold.d.ts", "text/plain", include_bytes!("../../www/package/buildfold.d.ts")),
    ("buildfold-page.wasm", "application/wasm", built!("buildfold-page.wasm")),
    ("buildfold-worker.wasm", "application/wasm", built!("buildfold-worker.wasm")),
    ("buildfold-unpacker.wasm", "application/wasm", built!("buildfold-unpacker.wasm")),
    ("buildfold-weights.bin", "application/octet-stream", built!("buildfold-weights.bin")),
];

/// By a file's name or ending, a text that it has near its start in every release.
const MARKS: [(&str, &str); 5] = [
    ("index.html", "buildfold shows why a build failed."),
    ("index.css", "For a page that is nothing but the viewer."),
    ("buildfold.js", "buildfold-page.wasm"),
    ("buildfold.d.ts", "<build-fold>"),
    (".wasm", "\0asm"),
];

pub fn require_viewer() -> Result<()> {
    ensure!(cfg!(feature = "viewer"), "this build of the command has no viewer; `make dist` builds one that has");
    Ok(())
}

pub fn write(folder: &Path) -> Result<()> {
    require_viewer()?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (name, ..) in FILES {
        let (path, mark) = (folder.join(name), MARKS.iter().find(|(ending, _)| name.ends_with(ending)));
        ensure!(
            mark.is_none_or(|(_, mark)| !output::is_foreign(&path, mark)),
            "{} is not buildfold's, and would be lost; name another folder",
            path.display()
        );
    }
    FILES.iter().try_for_each(|(name, _, contents)| output::write(&folder.join(name), contents))
}

/// Serves until it is interrupted. If the port is taken, any free one is used.
pub fn serve(port: u16) -> Result<()> {
    require_viewer()?;
    let listen = |port| Server::http((Ipv4Addr::LOCALHOST, port));
    let server = listen(port).or_else(|_| listen(0)).map_err(|error| anyhow!("cannot listen: {error}"))?;
    println!("Serving buildfold at http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let response = match FILES.iter().find(|(name, ..)| *name == path || (path.is_empty() && *name == "index.html"))
        {
            Some(&(_, media_type, contents)) => Response::from_data(contents)
                .with_header(Header::from_bytes("content-type", media_type).expect("it is ASCII")),
            None => Response::from_string("Not found").with_status_code(404),
        };
        // A browser that has gone away needs no answer.
        request.respond(response).ok();
    }
    Ok(())
}
