//! The ways out of the editor: a web page, a Tiled map, a download of the files, and a link.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::notice::Notice;
use super::project::{Project, free_path};
use super::session::Session;
use super::{BrowserRequest, ExportSource, FileWrite, Request};
use crate::format::{Bundle, Files, LevelName, id_from_name, write_level, write_tiled_map};
use crate::rules::{Level, Problem};

impl Session {
    /// Saves, and then asks the host to write a web page beside the game or the level.
    pub fn export(&mut self) {
        self.save();
        let project = &self.project;
        if project.workspace.conflict().is_some() {
            return;
        }
        self.export_after_save = Some(match (&project.game_file, project.manifest()) {
            (Some(game_file), Some(game)) => {
                let page = game_file.with_file_name(format!("{}.html", id_from_name(&game.outline.name)));
                (ExportSource::Game(game_file.clone()), page)
            }
            _ => (ExportSource::Level(project.name.clone()), project.name.path.with_extension("html")),
        });
        self.export_if_saved();
    }

    /// Asks for the export that is waiting, if its files have all been saved.
    pub fn export_if_saved(&mut self) {
        if let Some((source, page)) = self.export_after_save.take_if(|_| self.project.workspace.writes().is_empty()) {
            self.requests.push(Request::Export(source, page.clone()));
            self.is_exporting = true;
            self.notify(Notice::Exporting(page));
        }
    }

    /// Writes the level as a Tiled map, in a new folder beside it or as a download.
    pub fn export_tiled_map(&mut self) {
        let project = &self.project;
        let Some(level) = project.level() else { return };
        let stem = project.name.path.file_stem().unwrap_or_default().to_string_lossy();
        let folder_name = format!("{stem}-tiled");
        let folder = if self.is_in_browser {
            PathBuf::from(&folder_name)
        } else {
            free_path(&project.name.path.with_file_name(&folder_name), "new", &project.workspace)
        };
        let map = folder.join(format!("{stem}.tmx"));
        match write_tiled_map(level, &map, &project.kinds, &project.workspace.files()) {
            Err(problem) => self.notify(Notice::Failed(problem)),
            Ok(files) if self.is_in_browser => {
                self.requests.push(Request::Browser(BrowserRequest::Download(folder_name, files)))
            }
            Ok(files) => {
                let writes = files.into_iter().map(|(path, bytes)| FileWrite { path, contents: Some(bytes.into()) });
                self.requests.push(Request::Save(writes.collect()));
                self.notify(Notice::MapExported(map));
            }
        }
    }

    /// Hands the designer the files that the browser keeps of the open level, or of its whole game.
    pub fn download(&mut self) {
        let project = &self.project;
        let Some(stored) = project.workspace.files().bundle else { return };
        let game_folder = project.game_file.as_deref().and_then(Path::parent);
        let mut files = BTreeMap::new();
        for (path, bytes) in
            stored.iter().filter(|(path, _)| game_folder.is_some_and(|folder| path.starts_with(folder)))
        {
            files.insert(path.to_owned(), bytes.to_vec());
        }
        for path in project.paths_in_use() {
            if let Some(bytes) = stored.get(path) {
                files.insert(project.workspace.identity_of(path), bytes.to_vec());
            }
        }
        let name = match project.manifest() {
            Some(game) => id_from_name(&game.outline.name),
            None => project.name.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let mut files = Vec::from_iter(files);
        // The folder gets the game's present name, unless the game refers to something outside it.
        if let Some(folder) = game_folder.filter(|folder| files.iter().all(|(path, _)| path.starts_with(folder))) {
            for (path, _) in &mut files {
                *path = Path::new(&name).join(path.strip_prefix(folder).unwrap_or(path));
            }
        }
        self.requests.push(Request::Browser(BrowserRequest::Download(name, files)));
    }

    /// Asks the host for a link that holds the open level.
    pub fn share_level(&mut self) {
        let Some(level) = self.project.level() else { return };
        match self_contained_text(level, &self.project) {
            Ok(text) => self.requests.push(Request::Browser(BrowserRequest::ShareLevel(text))),
            Err(problem) => self.notify(Notice::Failed(problem)),
        }
    }
}

/// Returns a text that plays as `level` does with no other file. That is its own text, unless it needs its game's settings or
/// an image.
fn self_contained_text(level: &Level, project: &Project) -> Result<String, Problem> {
    let own_text = project.workspace.files().read_text(&project.name.path)?.text.clone();
    let name = LevelName::new("level.txt");
    let mut only_itself = Files::from_bundle(Bundle::from_iter([(&name.path, own_text.clone().into_bytes())]));
    if name.load(&project.kinds, &mut only_itself).is_ok_and(|alone| alone.digest() == level.digest()) {
        Ok(own_text)
    } else {
        write_level(level.spec(), &project.kinds)
    }
}
