//! The editor's window. It differs from the game's in that it draws pixel for pixel, and reports the whole mouse and what is
//! typed.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{CursorIcon, OutputCommand, RawInput, ViewportId};
use glam::{UVec2, uvec2};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sdl2::event::{Event, WindowEvent};
use sdl2::mouse::{Cursor, SystemCursor};

use super::speaker::Speaker;
use super::ui_events::UiEvents;
use super::{Window, open_speaker, require_display};
use crate::editor::{Frame, FrameInput};
use crate::engine::{Effect, Frontend, Input, Key};

const INITIAL_SIZE: UVec2 = uvec2(1280, 720);
const MIN_SIZE: UVec2 = uvec2(900, 540);

/// What has happened to the window since it was last polled.
pub struct Polled {
    pub input: FrameInput,
    /// Whether anything has happened that may change the picture.
    pub has_events: bool,
    pub dropped_file: Option<PathBuf>,
    pub is_closed: bool,
}

pub struct EditorWindow {
    /// SDL shows a cursor only while it is alive. It must be dropped before the window is.
    cursor: Option<(CursorIcon, Cursor)>,
    window: Window,
    speaker: Option<Speaker>,
    ui_events: UiEvents,
}

impl EditorWindow {
    pub fn open(mute: bool) -> io::Result<Self> {
        require_display()?;
        let window = Window::open_sized("boxhop editor", |screen| INITIAL_SIZE.min(screen), MIN_SIZE)?;
        Ok(Self { cursor: None, window, speaker: open_speaker(mute), ui_events: UiEvents::default() })
    }

    /// Collects the input for a frame at the time `now`. `zoom` is how much the designer has enlarged the panels.
    pub fn poll(&mut self, now: Duration, zoom: f32) -> Polled {
        let events: Vec<Event> = self.window.events.poll_iter().collect();
        let size = UVec2::from(self.window.painter.window().size()).max(UVec2::ONE).as_vec2();
        let mut ui = RawInput {
            time: Some(now.as_secs_f64()),
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y) / zoom)),
            ..RawInput::default()
        };
        let pixels_per_point = self.window.painter.size_in_pixels().x as f32 / size.x;
        ui.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(pixels_per_point);

        let mut dropped_file = None;
        let mut must_redraw = false;
        for event in &events {
            self.ui_events.translate(event, zoom, &self.window.video.clipboard(), &mut ui.events);
            match event {
                Event::DropFile { filename, .. } => dropped_file = Some(filename.into()),
                Event::Window { win_event: WindowEvent::Exposed, .. } | Event::RenderDeviceReset { .. } => {
                    must_redraw = true
                }
                _ => {}
            }
        }
        let game = self.window.inputs_from(events);
        if game.contains(&Input::Press(Key::Function(11))) {
            self.window.shortcut(Key::Function(11));
        }
        let has_events = must_redraw || !ui.events.is_empty() || !game.is_empty();
        Polled { is_closed: game.contains(&Input::Close), has_events, dropped_file, input: FrameInput { ui, game } }
    }

    pub fn show(&mut self, frame: Frame, title: &str) -> io::Result<()> {
        let Window { painter, events, video, .. } = &mut self.window;
        if painter.window().title() != title {
            _ = painter.window_mut().set_title(title);
        }
        for command in &frame.platform.commands {
            if let OutputCommand::CopyText(text) = command
                && !text.contains('\0')
            {
                _ = video.clipboard().set_clipboard_text(text);
            }
        }
        // Text input is off otherwise, since it would bring up a menu of accents when a key is held in play.
        match (frame.platform.ime.is_some(), video.text_input().is_active()) {
            (true, false) => video.text_input().start(),
            (false, true) => video.text_input().stop(),
            _ => {}
        }
        let icon = frame.platform.cursor_icon;
        if self.cursor.as_ref().is_none_or(|(shown, _)| *shown != icon)
            && let Ok(cursor) = Cursor::from_system(system_cursor(icon))
        {
            cursor.set();
            self.cursor = Some((icon, cursor));
        }
        painter.draw_at(&frame.picture, 1.0, events).map_err(io::Error::other)
    }

    pub fn play_sound(&mut self, effect: &Effect) {
        if let Some(speaker) = &mut self.speaker {
            speaker.play(effect);
        }
    }

    pub fn show_in_browser(&self, page: &Path) -> Result<(), String> {
        /// The characters that must be encoded in the path of a URL.
        const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-');
        let path = std::path::absolute(page).map_err(|cause| cause.to_string())?;
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let url = format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ENCODED));
        sdl2::url::open_url(&url).map_err(|cause| cause.to_string())
    }

    pub fn refresh_rate(&self) -> u32 {
        self.window.refresh_rate()
    }
}

fn system_cursor(icon: CursorIcon) -> SystemCursor {
    match icon {
        CursorIcon::Text => SystemCursor::IBeam,
        CursorIcon::PointingHand => SystemCursor::Hand,
        CursorIcon::Move | CursorIcon::Grab | CursorIcon::Grabbing => SystemCursor::SizeAll,
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => SystemCursor::SizeWE,
        CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => SystemCursor::SizeNS,
        CursorIcon::ResizeNwSe => SystemCursor::SizeNWSE,
        _ => SystemCursor::Arrow,
    }
}
