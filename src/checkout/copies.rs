//! Finds the repositories that a job fetched, and which of them it is about.

use super::paths;
use super::value::Checkout;
use crate::formats::checkouts::{self, Says, Sign};
use crate::log::Log;
use crate::rules::{Layer, Parts};
use crate::store::{Line, Role, Store};

/// A job fetches first, but may list thousands of tags as it does.
const SERVICE_LINES: u32 = 20_000;
const OTHER_LINES: u32 = 1000;
/// A script's clone that comes later than this is of something that the project needs.
const OPENING_LINES: u32 = 100;
/// A checkout is over after this many lines that say nothing of it, routine apart.
const MAX_GAP_LINES: u32 = 200;
const MAX_COPIES: usize = 200;
const MAX_READ_BYTES: usize = 1000;

/// In the order in which they were fetched.
pub struct WorkingCopies(pub(super) Vec<WorkingCopy>);

/// A repository in a folder.
pub struct WorkingCopy {
    pub line: u32,
    /// `None` if the log does not say which repository it is.
    pub checkout: Option<Checkout>,
    /// A normal path, which is relative if the log does not say where it starts.
    pub folder: Option<String>,
    /// Whether the service fetched it, and not a script.
    pub is_services: bool,
}

impl WorkingCopies {
    #[inline(never)]
    pub fn find(log: &Log) -> Self {
        let named = log.evidence().formats.iter().filter(|format| !format.name.is_empty());
        let outermost = named.map(|format| format.layer).max().unwrap_or(Layer::Tool);
        let reach = if outermost == Layer::Service { SERVICE_LINES } else { OTHER_LINES };
        let mut reader = Reader::default();
        for line in log.store().lines(1..reach) {
            reader.take(&line, log.store());
            if reader.copies.len() == MAX_COPIES {
                break;
            }
        }
        // What a package's build clones is not the package.
        if !matches!(outermost, Layer::Service | Layer::Tool) && !reader.copies.iter().any(|copy| copy.is_services) {
            reader.copies.clear();
        }
        Self(reader.copies.iter().map(|facts| facts.conclude(reader.host.as_deref())).collect())
    }

    /// The repository that the job is about, if that is clear.
    pub fn main(&self) -> Option<&Checkout> {
        let has_services = self.0.iter().any(|copy| copy.is_services);
        let eligible = self.0.iter().filter(|copy| copy.is_services == has_services);
        let known: Vec<_> = eligible.filter_map(|copy| Some((copy, copy.checkout.as_ref()?))).collect();
        let &(first, checkout) = known.first()?;
        let is_alone = known.iter().all(|(_, other)| other.repository == checkout.repository);
        if !has_services {
            return (is_alone && first.line <= OPENING_LINES).then_some(checkout);
        }
        let is_outermost = |(copy, checkout): &&(&WorkingCopy, &Checkout)| {
            let Some(folder) = &copy.folder else { return false };
            let others = known.iter().filter(|(_, other)| other.repository != checkout.repository);
            let mut folders = others.filter_map(|(other, _)| other.folder.as_ref());
            // A workspace that holds several side by side is named after its own.
            let name = checkout.repository.rsplit('/').next().unwrap_or_default();
            folder.contains(&format!("/{name}/{name}/"))
                || folders.all(|other| paths::inside(folder, other).is_some_and(|rest| !rest.is_empty()))
        };
        let main = if is_alone { checkout } else { known.iter().find(is_outermost)?.1 };
        let mut same = known.iter().map(|&(_, other)| other).filter(|other| other.repository == main.repository);
        same.find(|other| other.commit.is_some()).or(Some(main))
    }
}

/// What the log says of one checkout.
#[derive(Default)]
struct Facts {
    line: u32,
    is_services: bool,
    remote: Option<String>,
    name: Option<String>,
    commit: Option<String>,
    folder: Option<String>,
}

impl Facts {
    fn take(&mut self, stated: Self) {
        self.remote = self.remote.take().or(stated.remote);
        self.name = self.name.take().or(stated.name);
        self.folder = self.folder.take().or(stated.folder);
        self.commit = stated.commit.or(self.commit.take());
    }

    fn conclude(&self, host: Option<&str>) -> WorkingCopy {
        let (name, commit) = (self.name.as_deref().filter(|_| self.is_services), self.commit.as_deref());
        let remote = self.remote.clone().or_else(|| Some(format!("https://{}/{}", host?, name?)));
        let checkout =
            remote.and_then(|remote| Checkout::new(&remote, commit)).or_else(|| Checkout::named(name?, commit));
        WorkingCopy { line: self.line, checkout, folder: self.folder.clone(), is_services: self.is_services }
    }
}

#[derive(Default)]
struct Reader {
    copies: Vec<Facts>,
    /// For how many more lines the last checkout is under way.
    lines_left: u32,
    working_folder: Option<String>,
    host: Option<String>,
}

impl Reader {
    fn take(&mut self, line: &Line, store: &Store) {
        if line.role() != Role::Routine {
            self.lines_left = self.lines_left.saturating_sub(1);
        }
        // An echoed script may never run.
        if line.role() == Role::Quoted || line.message().len() > MAX_READ_BYTES {
            return;
        }
        let Some((sign, parts)) = checkouts::read(line.message()) else { return };
        let Some(below) = sign.below else { return self.apply(sign, &parts, line.number()) };
        if let Some(next) = store.lines(line.number() + 1..line.number() + 2).next()
            && let Some(parts) = Parts::of(below, next.message().trim())
        {
            self.apply(sign, &parts, line.number());
        }
    }

    fn apply(&mut self, sign: &Sign, parts: &Parts, line: u32) {
        let part = |name| parts.get(name).map(String::from);
        let folder = sign.folder.map(|folder| parts.expand(folder)).or_else(|| part("folder"));
        let folder = folder.map(|folder| paths::join(self.working_folder.as_deref().unwrap_or("."), &folder));
        match sign.says {
            Says::Moves => self.working_folder = folder,
            Says::Host => self.host = part("host"),
            says => self.record(
                says,
                Facts {
                    line,
                    is_services: matches!(sign.says, Says::Begins | Says::Fetches),
                    remote: part("remote"),
                    name: part("name"),
                    commit: part("commit"),
                    folder: folder.filter(|folder| !folder.is_empty()),
                },
            ),
        }
    }

    fn record(&mut self, says: Says, stated: Facts) {
        let is_another = |open: &Facts| {
            open.commit.is_some() || (open.remote.is_some() && stated.remote.is_some() && open.remote != stated.remote)
        };
        match (says, self.copies.last_mut().filter(|_| self.lines_left > 0)) {
            (Says::Adds | Says::Ends, None) => return,
            (Says::Adds | Says::Ends, Some(open)) => open.take(stated),
            (Says::States, Some(open)) if !is_another(open) => open.take(stated),
            _ => self.copies.push(stated),
        }
        self.lines_left = if matches!(says, Says::Ends | Says::Fetches) { 0 } else { MAX_GAP_LINES };
    }
}
