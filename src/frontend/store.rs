//! The player's files. Each is replaced whole, under a lock, after merging with what another copy may have written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;

use crate::format::Replay;
use crate::format::saves::{self, Preferences, Progress, Unreadable};

/// Where the player's files are, and what has gone wrong with them.
pub struct Store {
    /// For settings and for progress. A user with no home has neither.
    folders: Option<(PathBuf, PathBuf)>,
    /// Each is told once, however often it happens.
    reports: Vec<String>,
    told: usize,
}

impl Store {
    /// The platform's usual folders.
    pub fn new() -> Self {
        let base = etcetera::base_strategy::choose_native_strategy().ok();
        let folders = base.map(|base| (base.config_dir().join("boxhop"), base.data_dir().join("boxhop")));
        Self { folders, reports: Vec::new(), told: 0 }
    }

    /// What has gone wrong since the last call.
    pub fn take_reports(&mut self) -> Vec<String> {
        self.reports[std::mem::replace(&mut self.told, self.reports.len())..].to_vec()
    }

    pub fn preferences(&mut self) -> Preferences {
        self.read(self.settings_path(), saves::parse).unwrap_or_default().unwrap_or_default()
    }

    pub fn progress(&mut self) -> Progress {
        self.read(self.data_path("progress.toml"), saves::parse).unwrap_or_default().unwrap_or_default()
    }

    pub fn best(&mut self, digest: u64) -> Option<Replay> {
        self.read(self.best_path(digest), parse_best).unwrap_or_default()
    }

    pub fn save_preferences(&mut self, preferences: &Preferences) {
        self.update(self.settings_path(), saves::parse::<Preferences>, |_, _| Some(saves::text(preferences)));
    }

    pub fn save_progress(&mut self, earned: &Progress) {
        self.update(self.data_path("progress.toml"), saves::parse::<Progress>, |stored, _| {
            let mut all = stored.unwrap_or_default();
            all.merge(earned);
            Some(saves::text(&all))
        });
    }

    pub fn save_best(&mut self, digest: u64, run: &Replay) {
        self.update(self.best_path(digest), parse_best, |best, path| {
            best.is_none_or(|best| run.beats(&best)).then(|| run.text_for(path))
        });
    }

    fn settings_path(&self) -> Option<PathBuf> {
        self.folders.as_ref().map(|(settings, _)| settings.join("settings.toml"))
    }

    fn data_path(&self, name: &str) -> Option<PathBuf> {
        self.folders.as_ref().map(|(_, data)| data.join(name))
    }

    fn best_path(&self, digest: u64) -> Option<PathBuf> {
        self.data_path(&format!("best-{digest:016x}.replay"))
    }

    /// What is stored, if anything. `Err` means that there is a file which must not be replaced.
    fn read<T>(&mut self, path: Option<PathBuf>, parse: Parser<T>) -> Result<Option<T>, ()> {
        let Some(path) = path else { return Ok(None) };
        let parsed = match fs::read(&path) {
            Ok(bytes) => parse(&encoding_rs::UTF_8.decode(&bytes).0),
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Err(cause) => Err(Unreadable::Damaged(cause.to_string())),
        };
        let (report, result) = match parsed {
            Ok(stored) => return Ok(Some(stored)),
            Err(Unreadable::Newer) => ("is from a newer boxhop, so it is neither used nor changed".into(), Err(())),
            Err(Unreadable::Damaged(why)) => match set_aside(&path) {
                Ok(aside) => (format!("is damaged ({why}); it has been set aside as {}", aside.display()), Ok(None)),
                Err(cause) => (format!("is damaged ({why}), and can't be set aside ({cause})"), Err(())),
            },
        };
        self.report(format!("{} {report}", path.display()));
        result
    }

    fn update<T>(
        &mut self,
        path: Option<PathBuf>,
        parse: Parser<T>,
        change: impl FnOnce(Option<T>, &Path) -> Option<String>,
    ) {
        let Some((path, folder)) = path.as_deref().and_then(|path| Some((path, path.parent()?))) else {
            return self.report("there is no home folder, so nothing is being saved".into());
        };
        let written = lock(folder).and_then(|_held| {
            let text = self.read(Some(path.into()), parse).ok().and_then(|stored| change(stored, path));
            text.map_or(Ok(()), |text| write_atomically(path, text.as_bytes()))
        });
        if let Err(cause) = written {
            self.report(format!("can't save in {} ({cause}); play goes on", folder.display()));
        }
    }

    fn report(&mut self, report: String) {
        if !self.reports.contains(&report) {
            self.reports.push(report);
        }
    }
}

type Parser<T> = fn(&str) -> Result<T, Unreadable>;

fn parse_best(text: &str) -> Result<Replay, Unreadable> {
    match text.parse::<Replay>() {
        Ok(replay) if replay.is_whole() => Ok(replay),
        Ok(_) => Err(Unreadable::Damaged("it is cut short".into())),
        Err(_) if Replay::is_newer(text) => Err(Unreadable::Newer),
        Err(problem) => Err(Unreadable::Damaged(problem.cause)),
    }
}

/// Keeps other copies of the game out of `folder` until it is dropped. The system frees it if the process is killed.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number: u64| path.with_added_extension(format!("damaged-{number}")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    fs::rename(path, &aside).map(|()| aside)
}

/// Whenever the process is killed, the file is either as it was or whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
