//! Someone who uses the editor. They find widgets by name, as a screen reader does, and the editor's requests are carried
//! out at once.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boxhop::editor::egui::accesskit::Role;
use boxhop::editor::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2};
use boxhop::editor::{self, Analyst, Draft, Editor, ExportSource, FrameInput, Request};
use boxhop::engine::{self, Image, Input, Picture};
use boxhop::format::saves::Preferences;
use boxhop::format::{Files, LevelName};
use boxhop::glam::{IVec2, UVec2, uvec2};
use boxhop::kinds;
use boxhop::rules::{Kinds, Level};

use crate::common::folder::{Folder, grid};

/// The window is tall, so that no panel has to be scrolled.
const WINDOW: UVec2 = uvec2(1280, 2800);

/// A column and a row of the level.
pub type Cell = [i32; 2];

struct Widget {
    name: String,
    is_label: bool,
    area: Rect,
}

pub struct Designer {
    pub editor: Editor,
    pub folder: Folder,
    /// The file or the folder that was opened.
    pub path: PathBuf,
    /// The unsaved work that the editor last asked to have kept.
    pub draft: Option<Draft>,
    pub exports: Vec<(ExportSource, PathBuf)>,
    analyst: Analyst,
    widgets: Vec<Widget>,
    picture: Picture,
}

impl Designer {
    /// Opens a file `level.txt` that holds `contents`.
    pub fn with_level(contents: impl AsRef<[u8]>) -> Self {
        let folder = Folder::new();
        folder.write("level.txt", contents);
        Self::open(folder, "level.txt")
    }

    pub fn open(folder: Folder, name: &str) -> Self {
        Self::open_with_kinds(folder, name, &kinds::built_in())
    }

    pub fn open_with_kinds(folder: Folder, name: &str, kinds: &Kinds) -> Self {
        let path = folder.root().join(name);
        let editor = Editor::new(LevelName::new(&path), kinds, Files::default(), Preferences::default());
        editor.context().enable_accesskit();
        let mut designer = Self {
            editor,
            folder,
            path,
            draft: None,
            exports: Vec::new(),
            analyst: Analyst::new(1),
            widgets: Vec::new(),
            picture: Picture::default(),
        };
        designer.wait(3);
        designer
    }

    /// Ends the editor without saving, and opens the same path again with the work that was kept.
    pub fn crash_and_reopen(self) -> Self {
        let stored = self.draft.expect("there is unsaved work").to_bytes().unwrap();
        let draft = Draft::from_bytes(&stored).unwrap();
        let mut designer = Self::open(self.folder, self.path.to_str().unwrap());
        assert!(designer.editor.can_restore(&draft) && designer.editor.restore(&draft));
        designer.wait(2);
        designer
    }

    /// Runs exactly one frame.
    pub fn frame(&mut self, events: Vec<Event>, game: Vec<Input>) -> &mut Self {
        let screen_rect = Some(Rect::from_min_max(Pos2::ZERO, pos2(WINDOW.x as f32, WINDOW.y as f32)));
        let frame = self.editor.frame(FrameInput { ui: RawInput { screen_rect, events, ..RawInput::default() }, game });
        self.picture = frame.picture;
        self.widgets.clear();
        for (_, node) in frame.platform.accesskit_update.expect("the tree of widgets was asked for").nodes {
            let is_label = node.role() == Role::Label;
            if let Some((name, bounds)) = node.label().or(node.value().filter(|_| is_label)).zip(node.bounds()) {
                let area = Rect::from_min_max(
                    pos2(bounds.x0 as f32, bounds.y0 as f32),
                    pos2(bounds.x1 as f32, bounds.y1 as f32),
                );
                // An icon is a character in Unicode's private area.
                let name = name.replace(|letter| ('\u{e000}'..='\u{f8ff}').contains(&letter), "").trim().to_owned();
                self.widgets.push(Widget { name, is_label, area });
            }
        }
        self.carry_out_requests()
    }

    fn carry_out_requests(&mut self) -> &mut Self {
        for request in self.editor.take_requests() {
            match request {
                Request::Analyse(plan) => {
                    if let Some(analysis) = self.analyst.follow(*plan) {
                        self.editor.handle_event(editor::Event::Analysed(analysis));
                    }
                }
                Request::Save(writes) => {
                    for write in writes {
                        match &write.contents {
                            Some(bytes) => _ = self.folder.write(write.path.to_str().unwrap(), bytes),
                            None => fs::remove_file(&write.path).unwrap(),
                        }
                        self.editor.handle_event(editor::Event::Saved(write, Ok(())));
                    }
                }
                Request::KeepDraft(draft) => self.draft = draft,
                Request::Export(source, page) => self.exports.push((source, page)),
                _ => {}
            }
        }
        self
    }

    /// Lets this many frames pass, at 60 a second.
    pub fn wait(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.frame(Vec::new(), Vec::new());
        }
        self
    }

    /// Sends each of `events` in a frame of its own, and lets the panels settle.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        for event in events {
            self.frame(vec![event], Vec::new());
        }
        self.wait(2)
    }

    /// Lets the searches run until `words` are on the screen.
    #[track_caller]
    pub fn waits_for(&mut self, words: &str) -> &mut Self {
        while !self.wait(2).text().contains(words) && !self.analyst.is_idle() {
            self.search_a_little();
        }
        self.wait(2).sees(words)
    }

    /// Lets the searches run until there is nothing left to do.
    pub fn finish_searches(&mut self) -> &mut Self {
        while !self.wait(2).analyst.is_idle() {
            self.search_a_little();
        }
        self
    }

    fn search_a_little(&mut self) {
        for _ in 0..400 {
            if let Some(analysis) = self.analyst.work() {
                self.editor.handle_event(editor::Event::Analysed(analysis));
            }
        }
    }

    /// Returns the names of all the widgets, one to a line.
    pub fn text(&self) -> String {
        self.widgets.iter().map(|widget| format!("{}\n", widget.name)).collect()
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        assert!(self.text().contains(words), "`{words}` isn't among:\n{}", self.text());
        self
    }

    /// Returns the place of the widget called `name`, or else of one whose name contains it. Of several, it is the topmost.
    #[track_caller]
    pub fn area_of(&self, name: &str) -> Rect {
        let matching = self.widgets.iter().filter(|widget| widget.name.contains(name));
        let best = matching.min_by_key(|widget| (widget.is_label, widget.name != name, widget.area.top() as i32));
        best.unwrap_or_else(|| panic!("`{name}` isn't among:\n{}", self.text())).area
    }

    pub fn point_of(&self, cell: Cell) -> Pos2 {
        self.editor.position_on_screen(IVec2::from(cell).as_vec2() + 0.5)
    }

    /// Presses `button` at the first of `points`, moves through the others, and lets go.
    pub fn drag_through(&mut self, button: PointerButton, points: &[Pos2]) -> &mut Self {
        self.send([Event::PointerMoved(points[0])]);
        let moves = points[1..].iter().map(|&point| Event::PointerMoved(point));
        let release = button_event(button, points[points.len() - 1], false);
        self.send([button_event(button, points[0], true)].into_iter().chain(moves).chain([release]))
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        self.drag_through(PointerButton::Primary, &[self.area_of(name).center()])
    }

    #[track_caller]
    pub fn point_at(&mut self, name: &str) -> &mut Self {
        self.send([Event::PointerMoved(self.area_of(name).center())])
    }

    pub fn point_at_cell(&mut self, cell: Cell) -> &mut Self {
        self.send([Event::PointerMoved(self.point_of(cell))])
    }

    /// Drags through `cells` with the left button. One cell makes a click.
    pub fn drag(&mut self, cells: &[Cell]) -> &mut Self {
        self.drag_through(PointerButton::Primary, &Vec::from_iter(cells.iter().map(|&cell| self.point_of(cell))))
    }

    pub fn right_drag(&mut self, cells: &[Cell]) -> &mut Self {
        self.drag_through(PointerButton::Secondary, &Vec::from_iter(cells.iter().map(|&cell| self.point_of(cell))))
    }

    /// Drags the handle called `name` by this many `cells`.
    #[track_caller]
    pub fn drag_handle(&mut self, name: &str, cells: Cell) -> &mut Self {
        let from = self.area_of(name).center();
        let offset = self.point_of(cells) - self.point_of([0, 0]);
        self.drag_through(PointerButton::Primary, &[from, from + offset / 2.0, from + offset])
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }))
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.press_with(Modifiers::NONE, key)
    }

    /// Presses `key` with Ctrl.
    pub fn command(&mut self, key: Key) -> &mut Self {
        self.press_with(Modifiers::COMMAND, key)
    }

    pub fn undo(&mut self) -> &mut Self {
        self.command(Key::Z)
    }

    pub fn redo(&mut self) -> &mut Self {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
    }

    pub fn save(&mut self) -> &mut Self {
        self.command(Key::S)
    }

    /// Replaces the text in the box called `name` with `text`, and leaves the box.
    #[track_caller]
    pub fn type_in(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).command(Key::A).send([Event::Text(text.into())]).press(Key::Enter)
    }

    /// Holds `keys` in the level in play for this many `ticks`.
    pub fn hold(&mut self, keys: &[engine::Key], ticks: u32) -> &mut Self {
        self.frame(Vec::new(), keys.iter().copied().map(Input::Press).collect()).wait(ticks - 1);
        self.frame(Vec::new(), keys.iter().copied().map(Input::Release).collect())
    }

    /// Writes the file `name` as another program would, and tells the editor that it has changed.
    pub fn save_elsewhere(&mut self, name: &str, contents: &str) -> &mut Self {
        let path = self.folder.write(name, contents);
        self.editor.handle_event(editor::Event::FilesChanged(vec![path]));
        self.wait(2)
    }

    #[track_caller]
    pub fn level(&self) -> Arc<Level> {
        self.editor.level().expect("the level has no error").clone()
    }

    /// Returns the level's terrain, with spaces between the rows.
    pub fn terrain(&self) -> String {
        grid(&self.level())
    }

    /// Returns the text of the file `name`, or `None` if there is no such file.
    pub fn stored(&self, name: impl AsRef<Path>) -> Option<String> {
        fs::read_to_string(self.folder.root().join(name)).ok()
    }

    /// Saves, and returns the text of the file that was opened.
    pub fn saved_text(&mut self) -> String {
        self.save();
        self.stored(&self.path).unwrap()
    }

    /// Returns the pixels of `area` in the last frame.
    pub fn pixels(&self, area: egui::Rect) -> Image {
        let mut picture = Picture::new(self.picture.background);
        picture.add_transformed(self.picture.clone(), 1.0, -boxhop::glam::vec2(area.left(), area.top()).round());
        Image::from_picture(&picture, uvec2(area.width() as u32, area.height() as u32), 1.0)
    }

    /// Returns the pixels of the cells from `first` to `last` in the last frame.
    pub fn pixels_of_cells(&self, first: Cell, last: Cell) -> Vec<engine::Color> {
        let corner = |cell: IVec2| self.editor.position_on_screen(cell.as_vec2());
        self.pixels(Rect::from_min_max(corner(first.into()), corner(IVec2::from(last) + 1))).pixels
    }
}

pub fn button_event(button: PointerButton, pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}
