//! What goes into an exported page. All of it passes the masker here, before any page is made from it.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
use buildfold_core::RuleSet;
use buildfold_core::input::unpack::Text;
use buildfold_core::secrets::Masker;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::arguments::Input;
use crate::bundle::{self, Bundle};
use crate::formats::Formats;
use crate::input::{self, Chosen, Loaded, Opening};
use crate::masking::{self, Learnt};
use crate::output;
use crate::survey::Survey;

pub struct Contents {
    pub shown: Shown,
    pub baseline: Option<Held>,
    /// Users' formats, in TOML.
    pub formats: Vec<String>,
    pub rules: RuleSet,
    /// How many different values were masked.
    pub masked: u32,
}

/// What the page opens.
pub enum Shown {
    Log(Box<Held>),
    Batch(Box<Bundle>),
}

/// A log in a page.
pub struct Held {
    pub loaded: Loaded,
    /// Its text, gzipped, if that was asked for.
    pub packed: Vec<u8>,
}

pub struct Request<'a> {
    pub input: &'a Input,
    pub baseline: Option<&'a Path>,
    /// The page to write, which must not be one of the logs in a folder.
    pub output: Option<&'a Path>,
    pub is_masked: bool,
    pub packs_text: bool,
}

impl Shown {
    /// What could not be read.
    pub fn notices(&self) -> &[String] {
        match self {
            Self::Log(log) => log.loaded.build.log().notices(),
            Self::Batch(bundle) => &bundle.notices,
        }
    }
}

impl Request<'_> {
    pub fn load(&self) -> Result<Contents> {
        let formats = Formats::load(&self.input.reading.formats, self.is_masked)?;
        match input::open(self.input, &formats)? {
            Opening::Several(survey) if self.wants_all(&survey)? => {
                self.gather(formats, |formats, masker| self.hold_batch(&survey, formats, masker))
            }
            opening => self.load_log(opening.choose(self.input, &formats)?, formats),
        }
    }

    /// For a log that is already open.
    pub fn load_log(&self, log: (Chosen, Text), formats: Formats) -> Result<Contents> {
        self.gather(formats, |formats, masker| {
            let baseline = self.choose_baseline(&log.0.name, formats)?;
            let mut held = self.hold_all([log].into_iter().chain(baseline).collect(), masker)?;
            Ok((Shown::Log(held.remove(0).into()), held.pop()))
        })
    }

    /// `hold` gives what is shown and its baseline.
    fn gather(
        &self,
        formats: Formats,
        hold: impl FnOnce(&Formats, Option<&mut Masker>) -> Result<(Shown, Option<Held>)>,
    ) -> Result<Contents> {
        let mut masker = self.is_masked.then(|| masking::masker(&formats.rules));
        let (shown, baseline) = hold(&formats, masker.as_mut())?;
        let mut mask = |text: &str| masker.as_mut().map_or(text.into(), |masker| masker.mask(text).into());
        let Formats { own, rules } = formats;
        let formats = own.iter().map(|format| format.to_toml(!self.is_masked, &mut mask)).collect();
        let masked = masker.map_or(0, |mut masker| masker.take_count());
        Ok(Contents { shown, baseline, formats, rules, masked })
    }

    /// Without scripts a page cannot open a log, so there `--file` gives that log alone.
    fn wants_all(&self, survey: &Survey) -> Result<bool> {
        let logs = survey.batch.logs();
        if let Some(output) = self.output {
            output::spare_inputs(output, logs.iter().filter_map(|&index| survey.batch.handle(index).path()))?;
        }
        Ok(logs.len() > 1 && (self.packs_text || self.input.reading.file.is_none()))
    }

    fn choose_baseline(&self, name: &str, formats: &Formats) -> Result<Option<(Chosen, Text)>> {
        let Some(path) = self.baseline else { return Ok(None) };
        let input = self.input.baseline(path.into(), name)?;
        input::open(&input, formats)?.choose(&input, formats).map(Some)
    }

    /// A baseline or an exit status is of one log, so with either that log opens.
    fn hold_batch(
        &self,
        survey: &Survey,
        formats: &Formats,
        mut masker: Option<&mut Masker>,
    ) -> Result<(Shown, Option<Held>)> {
        let reading = &self.input.reading;
        let opens_log = reading.file.is_some() || reading.exit_code.is_some() || self.baseline.is_some();
        let opened = opens_log.then(|| input::pick(&survey.batch, self.input)).transpose()?;
        let baseline = match opened {
            Some(index) => self.choose_baseline(survey.batch.name(index), formats)?,
            None => None,
        };
        if let Some(masker) = &mut masker {
            bundle::learn(survey, formats, masker);
        }
        let baseline = self.hold_all(Vec::from_iter(baseline), masker.as_deref_mut())?.pop();
        let bundle = Bundle::new(survey, opened, formats, masker, self.packs_text)?;
        Ok((Shown::Batch(bundle.into()), baseline))
    }

    fn hold_all(&self, logs: Vec<(Chosen, Text)>, masker: Option<&mut Masker>) -> Result<Vec<Held>> {
        let Some(masker) = masker else {
            return logs.into_iter().map(|(chosen, text)| self.hold(chosen, text)).collect();
        };
        let learn = |(mut chosen, text): (Chosen, _)| Ok((Learnt::new(text, &mut chosen.reader, masker)?, chosen));
        let learnt = logs.into_iter().map(learn).collect::<Result<Vec<_>>>()?;
        let hold = |(learnt, mut chosen): (Learnt, Chosen)| {
            for text in [&mut chosen.name].into_iter().chain(&mut chosen.options.title).chain(&mut chosen.notices) {
                *text = masker.mask(text).into();
            }
            self.hold(chosen, learnt.masked(masker))
        };
        learnt.into_iter().map(hold).collect()
    }

    fn hold(&self, chosen: Chosen, text: impl Read) -> Result<Held> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let loaded = chosen.read(text, |piece| {
            if self.packs_text {
                packer.write_all(piece).expect("it writes to memory");
            }
        })?;
        Ok(Held { loaded, packed: packer.finish()? })
    }
}
