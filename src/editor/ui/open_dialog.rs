//! The dialog that opens another level or game, or creates one.

use std::path::{Path, PathBuf};

use egui::{Button, Context, Id, Modal, ScrollArea, Ui};
use lucide_icons::Icon;

use super::theme::with_icon;
use crate::editor::Request;
use crate::editor::project::Project;
use crate::editor::session::Session;
use crate::engine::one_line;
use crate::format::{Files, GAME_FILE, is_map_file};

/// The most names of one folder that are listed.
const MAX_ENTRIES: usize = 500;

pub struct OpenDialog {
    folder: PathBuf,
    /// The names in the folder that can be opened, each with whether it is a folder itself.
    entries: Vec<(String, bool)>,
    new_name: String,
}

impl OpenDialog {
    /// Creates the dialog in the folder of what is open.
    pub fn new(project: &Project) -> Self {
        let file = project.workspace.identity_of(project.game_file.as_ref().unwrap_or(&project.name.path));
        Self::in_folder(file.parent().unwrap_or(&file), &project.workspace.files())
    }

    fn in_folder(folder: &Path, files: &Files) -> Self {
        let mut entries = Vec::new();
        for name in files.sibling_names(&folder.join(GAME_FILE)).into_iter().filter(|name| !name.starts_with('.')) {
            let path = folder.join(&name);
            let is_folder = files.is_folder(&path);
            if is_folder
                || is_map_file(&path)
                || name.to_lowercase().ends_with(".txt")
                || name.eq_ignore_ascii_case(GAME_FILE)
            {
                entries.push((name, is_folder));
            }
        }
        entries.dedup();
        entries.sort_by_key(|(_, is_folder)| !is_folder);
        entries.truncate(MAX_ENTRIES);
        Self { folder: folder.into(), entries, new_name: String::new() }
    }

    /// Adds the dialog's contents. Returns the path to open, once one has been chosen.
    fn show(&mut self, ui: &mut Ui, files: &Files) -> Option<PathBuf> {
        ui.set_width(440.0);
        ui.heading("Open or create");
        ui.weak(one_line(&self.folder.display().to_string()));
        let mut chosen = None;
        let mut next_folder = None;
        ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).auto_shrink(false).show(ui, |ui| {
            let mut row = |icon: Icon, name: &str| {
                let button = Button::new((with_icon(icon, &one_line(name)), egui::Atom::grow()))
                    .frame_when_inactive(false)
                    .truncate();
                ui.add_sized([ui.available_width(), 22.0], button).clicked()
            };
            if let Some(parent) = self.folder.parent()
                && row(Icon::CornerLeftUp, "..")
            {
                next_folder = Some(parent.to_owned());
            }
            for (name, is_folder) in &self.entries {
                let file_icon = if name.eq_ignore_ascii_case(GAME_FILE) { Icon::Gamepad2 } else { Icon::File };
                if row(if *is_folder { Icon::Folder } else { file_icon }, name) {
                    *if *is_folder { &mut next_folder } else { &mut chosen } = Some(self.folder.join(name));
                }
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            let name_box = ui.add(
                egui::TextEdit::singleline(&mut self.new_name)
                    .hint_text("A name for something new")
                    .desired_width(180.0),
            );
            name_box.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "New name"));
            let name = self.new_name.trim().trim_end_matches(".txt");
            if ui.add_enabled(!name.is_empty(), Button::new("New level")).clicked() {
                chosen = Some(self.folder.join(format!("{name}.txt")));
            }
            if ui.add_enabled(!name.is_empty(), Button::new("New game")).clicked() {
                chosen = Some(self.folder.join(name).join(""));
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        if let Some(folder) = next_folder {
            *self = Self::in_folder(&folder, files);
        }
        chosen
    }
}

/// Shows the dialog if it is open, and closes it once the designer has chosen or given up.
pub fn show(context: &Context, dialog: &mut Option<OpenDialog>, session: &mut Session) {
    let Some(open) = dialog else { return };
    let modal = Modal::new(Id::unique("open")).show(context, |ui| {
        let chosen = open.show(ui, &session.project.workspace.files());
        if session.project.draft().is_some() {
            ui.weak("Your unsaved changes are kept, and come back when you open this level again.");
        }
        chosen
    });
    if modal.should_close() || modal.inner.is_some() {
        session.requests.extend(modal.inner.map(Request::Open));
        *dialog = None;
    }
}
