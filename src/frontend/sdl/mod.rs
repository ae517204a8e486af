//! A window, through SDL.

mod choose;
mod framebuffer;
mod keys;
mod pads;
mod painter;
mod renderer;
mod speaker;

use std::{env, fs, io};

use glam::{Vec2, uvec2, vec2};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseButton;
use sdl2::video::FullscreenType;
use sdl2::{EventPump, VideoSubsystem};

use crate::engine::{Effect, Frontend, Input, Key, Picture, Viewport};
pub use choose::open;
use pads::Pads;
use painter::Painter;

/// Some drivers take focus away and give it back while the window opens.
const SETTLING_MILLIS: u32 = 250;

/// A resizable window. F11 makes it fill the screen.
pub struct Window {
    painter: Painter,
    events: EventPump,
    /// Absent where SDL can't look for pads; the keyboard still works.
    pads: Option<Pads>,
    video: VideoSubsystem,
    /// The viewport that the model last heard of.
    announced: Option<Viewport>,
    opened_at: u32,
}

impl Window {
    /// Opens a window, or fails if nobody could see it.
    pub fn open(title: &str) -> io::Result<Self> {
        // Without this a click that focuses the window is swallowed.
        sdl2::hint::set("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
        let sdl = sdl2::init().map_err(io::Error::other)?;
        let video = sdl.video().map_err(|cause| io::Error::other(format!("there is no display ({cause})")))?;
        let driver = video.current_video_driver();
        if matches!(driver, "offscreen" | "dummy" | "evdev") && env::var_os("SDL_VIDEODRIVER").is_none() {
            return Err(io::Error::other("there is no display"));
        }
        // Without a GPU, emulated GL is many times slower and larger than painting in software.
        let software = driver == "x11" && !has_gpu() && env::var_os("SDL_RENDER_DRIVER").is_none();
        if software {
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }

        let screen =
            video.display_usable_bounds(0).map_or(Vec2::MAX, |area| uvec2(area.width(), area.height()).as_vec2());
        let size = Viewport::WINDOW.size * (screen / Viewport::WINDOW.size).min_element().floor().clamp(1.0, 2.0);
        let mut builder = video.window(title, size.x as u32, size.y as u32);
        let mut window = builder.position_centered().resizable().allow_highdpi().build().map_err(io::Error::other)?;
        window.set_minimum_size(320, 180).map_err(io::Error::other)?;
        // Text input would bring up accent pop-ups for a held key.
        video.text_input().stop();

        Ok(Self {
            painter: Painter::new(window, software)?,
            pads: Pads::new(&sdl).ok(),
            events: sdl.event_pump().map_err(io::Error::other)?,
            video,
            announced: None,
            opened_at: sdl.timer().map_err(io::Error::other)?.ticks(),
        })
    }

    fn set_full_screen(&mut self, on: bool) {
        // A window manager may refuse; the window then stays as it is.
        _ = self.painter.window_mut().set_fullscreen(if on { FullscreenType::Desktop } else { FullscreenType::Off });
    }

    fn translate(&mut self, event: Event) -> Option<Input> {
        match event {
            Event::KeyDown { scancode: Some(Scancode::F11), repeat: false, .. } => {
                let on = self.painter.window().fullscreen_state() == FullscreenType::Off;
                self.set_full_screen(on);
                Some(Input::FullScreen(on))
            }
            Event::KeyDown { scancode: Some(code), repeat: false, .. } => keys::key(code).map(Input::Press),
            Event::KeyUp { scancode: Some(code), .. } => keys::key(code).map(Input::Release),
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, .. } => Some(Input::Press(Key::Mouse)),
            Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. } => Some(Input::Release(Key::Mouse)),
            Event::MouseMotion { x, y, .. } => {
                let window = glam::UVec2::from(self.painter.window().size()).as_vec2();
                Some(Input::MouseMoved(vec2(x as f32, y as f32) / window * self.viewport().size))
            }
            Event::Window { win_event: WindowEvent::FocusLost, timestamp, .. } => {
                (timestamp.wrapping_sub(self.opened_at) > SETTLING_MILLIS).then_some(Input::Interrupted)
            }
            Event::Quit { .. } => Some(Input::Close),
            _ => None,
        }
    }
}

impl Frontend for Window {
    fn poll(&mut self) -> Vec<Input> {
        let events: Vec<Event> = self.events.poll_iter().collect();
        let viewport = self.viewport();
        let resized = (self.announced.replace(viewport) != Some(viewport)).then_some(Input::Resized(viewport));
        let from_pads = self.pads.as_mut().map_or(Vec::new(), |pads| pads.poll(&events));
        let from_window = events.into_iter().filter_map(|event| self.translate(event));
        resized.into_iter().chain(from_window).chain(from_pads).collect()
    }

    fn viewport(&self) -> Viewport {
        self.painter.viewport()
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        self.painter.draw(picture, &self.events).map_err(io::Error::other)
    }

    fn perform(&mut self, effect: &Effect) {
        match *effect {
            Effect::FullScreen(on) => self.set_full_screen(on),
            Effect::FrameCap(cap) => self.painter.set_vsync(cap.is_none()),
            Effect::Sound(..) | Effect::Quit => {}
        }
    }

    fn refresh_rate(&self) -> u32 {
        let mode = self.painter.window().display_index().and_then(|display| self.video.current_display_mode(display));
        mode.ok().and_then(|mode| u32::try_from(mode.refresh_rate).ok()).filter(|&rate| rate > 0).unwrap_or(60)
    }
}

fn has_gpu() -> bool {
    let is_render_node = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("renderD");
    !cfg!(target_os = "linux") || fs::read_dir("/dev/dri").is_ok_and(|nodes| nodes.flatten().any(is_render_node))
}
