//! The dialog that opens another level or game, or creates one.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Context, Id, Layout, Modal, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::theme::{self, with_icon};
use crate::editor::project::Project;
use crate::editor::session::Session;
use crate::editor::{BrowserRequest, Request};
use crate::engine::one_line;
use crate::format::{Files, GAME_FILE, is_map_file};

/// The most names of one folder that are listed.
const MAX_ENTRIES: usize = 500;

pub struct OpenDialog {
    folder: PathBuf,
    /// The names in the folder that can be opened, each with whether it is a folder itself.
    entries: Vec<(String, bool)>,
    new_name: String,
    /// The entry that a second click will delete.
    to_delete: Option<PathBuf>,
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
        Self { folder: folder.into(), entries, new_name: String::new(), to_delete: None }
    }

    /// Adds a row for each level and folder. Returns the request that the designer has made, if any.
    fn show_entries(&mut self, ui: &mut Ui, session: &Session) -> Option<Request> {
        let project = &session.project;
        let row = |ui: &mut Ui, icon: Icon, name: &str| {
            let button = Button::new((with_icon(icon, &one_line(name)), egui::Atom::grow()));
            ui.add_sized([ui.available_width(), 22.0], button.frame_when_inactive(false).truncate()).clicked()
        };
        let mut request = None;
        let mut next_folder = self.folder.parent().filter(|_| row(ui, Icon::CornerLeftUp, "..")).map(Path::to_owned);
        for (name, is_folder) in &self.entries {
            let path = self.folder.join(name);
            let is_in_use = || project.paths_in_use().any(|used| used.starts_with(&path));
            let file_icon = if name.eq_ignore_ascii_case(GAME_FILE) { Icon::Gamepad2 } else { Icon::File };
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 22.0), Layout::right_to_left(Align::Center), |ui| {
                if self.to_delete.as_ref() == Some(&path) {
                    if ui.button(RichText::new("Delete for good").color(theme::BAD)).clicked() {
                        request = Some(Request::Browser(BrowserRequest::Delete(path.clone())));
                    }
                } else if session.is_in_browser
                    && !is_in_use()
                    && theme::row_button(ui, Icon::Trash2, "Delete").clicked()
                {
                    self.to_delete = Some(path.clone());
                }
                if !row(ui, if *is_folder { Icon::Folder } else { file_icon }, name) {
                    return;
                }
                if *is_folder {
                    next_folder = Some(path.clone());
                } else {
                    request = Some(Request::Open(path.clone()));
                }
            });
        }
        if let Some(folder) = next_folder {
            *self = Self::in_folder(&folder, &project.workspace.files());
        }
        request
    }

    /// Adds the dialog's contents. Returns the request that the designer has made, if any.
    fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<Request> {
        ui.set_width(440.0);
        ui.heading("Open or create");
        let folder = one_line(&self.folder.display().to_string());
        ui.weak(if session.is_in_browser { format!("This browser/{folder}") } else { folder });
        let list = ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).auto_shrink(false);
        let mut request = list.show(ui, |ui| self.show_entries(ui, session)).inner;
        if session.is_in_browser {
            ui.horizontal(|ui| {
                ui.label("From your computer:");
                if ui.button("Files or a zip").clicked() {
                    request = Some(Request::Browser(BrowserRequest::ChooseFiles));
                }
                if ui.button("A folder").clicked() {
                    request = Some(Request::Browser(BrowserRequest::ChooseFolder));
                }
            });
        }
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
                request = Some(Request::Open(self.folder.join(format!("{name}.txt"))));
            }
            if ui.add_enabled(!name.is_empty(), Button::new("New game")).clicked() {
                // A new game goes beside this one, and not inside it.
                let is_in_game = self.entries.iter().any(|(name, _)| name.eq_ignore_ascii_case(GAME_FILE));
                let parent = self.folder.parent().filter(|_| is_in_game).unwrap_or(&self.folder);
                request = Some(Request::Open(parent.join(name).join("")));
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        request
    }
}

/// Shows the dialog if it is open, and closes it once the designer has chosen or given up.
pub fn show(context: &Context, dialog: &mut Option<OpenDialog>, session: &mut Session) {
    let Some(open) = dialog else { return };
    let modal = Modal::new(Id::unique("open")).show(context, |ui| {
        let chosen = open.show(ui, session);
        if session.project.draft().is_some() {
            ui.weak("Your unsaved changes are kept, and come back when you open this level again.");
        }
        chosen
    });
    if modal.should_close() || modal.inner.is_some() {
        session.requests.extend(modal.inner);
        *dialog = None;
    }
}
