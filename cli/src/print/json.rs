//! JSON that neither a terminal nor a CI service acts on. It may be larger than the log, so it is written as it is made.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use buildfold_core::report::spelled_out;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

/// Writes a line of it to standard output.
pub fn print(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out, value)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

pub fn text(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    write(&mut json, value).expect("it writes plain data to memory");
    String::from_utf8(json).expect("JSON is UTF-8")
}

fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, SpelledOut))?)
}

struct SpelledOut;

impl Formatter for SpelledOut {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        // No string starts a line, and a command elsewhere in a line has a `#`.
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'#') {
            return out.write_all(text.as_bytes());
        }
        out.write_all(spelled_out(text).as_bytes())
    }
}
