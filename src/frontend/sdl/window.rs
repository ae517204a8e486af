//! A window, through SDL.

use std::{env, fs, io};

use glam::{Vec2, uvec2, vec2};
use sdl2::event::{Event, WindowEvent};
use sdl2::mouse::MouseButton;
use sdl2::pixels::PixelFormatEnum;
use sdl2::video::FullscreenType;
use sdl2::{EventPump, VideoSubsystem};

use super::{keys, pads::Pads, painter::Painter};
use crate::engine::{Effect, Frontend, Input, Key, KeyboardLayout, Picture, Viewport};

/// Some drivers take focus away and give it back while the window opens.
const SETTLING_MILLIS: u32 = 250;

const HINTS: [(&str, &str); 4] = [
    // A click that focuses the window is a click too.
    ("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"),
    // A pad's buttons go by where they lie, which on Nintendo's is not how they are marked.
    ("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0"),
    // Windows would stretch and blur the picture. The second also sizes the window, but sdl2-compat ignores it.
    ("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2"),
    ("SDL_WINDOWS_DPI_SCALING", "1"),
];

/// A resizable window. F11 makes it fill the screen.
pub struct Window {
    painter: Painter,
    events: EventPump,
    /// Absent where SDL can't look for pads; the keyboard still works.
    pads: Option<Pads>,
    video: VideoSubsystem,
    /// The viewport that the model last heard of.
    announced: Option<Viewport>,
    /// And the layout.
    layout: KeyboardLayout,
    opened_at: u32,
}

impl Window {
    /// Opens a window, or fails if nobody could see it.
    pub fn open(title: &str) -> io::Result<Self> {
        HINTS.into_iter().for_each(|(name, value)| _ = sdl2::hint::set(name, value));
        let sdl = sdl2::init().map_err(io::Error::other)?;
        let video = sdl.video().map_err(|cause| io::Error::other(format!("there is no display ({cause})")))?;
        let driver = video.current_video_driver();
        if matches!(driver, "offscreen" | "dummy" | "evdev") && env::var_os("SDL_VIDEODRIVER").is_none() {
            return Err(io::Error::other("there is no display"));
        }
        // Without a GPU, emulated GL is many times slower and larger than painting in software.
        // But SDL 2 has no other way to draw on a 30-bit display.
        let is_deep = video.current_display_mode(0).is_ok_and(|mode| mode.format == PixelFormatEnum::Unknown);
        let software = driver == "x11" && !has_gpu() && !is_deep && env::var_os("SDL_RENDER_DRIVER").is_none();
        if software {
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }

        let screen =
            video.display_usable_bounds(0).map_or(Vec2::MAX, |area| uvec2(area.width(), area.height()).as_vec2());
        let size = Viewport::WINDOW.size * (screen / Viewport::WINDOW.size).min_element().floor().clamp(1.0, 2.0);
        let mut builder = video.window(title, size.x as u32, size.y as u32);
        // A renderer may make the window anew, which would blink and lose the focus if it were showing.
        builder.position_centered().resizable().allow_highdpi().hidden();
        let mut window = builder.build().map_err(io::Error::other)?;
        window.set_minimum_size(320, 180).map_err(io::Error::other)?;
        let mut painter = Painter::new(window, software)?;
        painter.window_mut().show();
        // Text input would bring up accent pop-ups for a held key.
        video.text_input().stop();

        Ok(Self {
            painter,
            pads: Pads::new(&sdl).ok(),
            events: sdl.event_pump().map_err(io::Error::other)?,
            video,
            announced: None,
            layout: KeyboardLayout::default(),
            opened_at: sdl.timer().map_err(io::Error::other)?.ticks(),
        })
    }

    fn set_full_screen(&mut self, on: bool) {
        // A window manager may refuse; the window then stays as it is.
        _ = self.painter.window_mut().set_fullscreen(if on { FullscreenType::Desktop } else { FullscreenType::Off });
    }

    fn translate(&mut self, event: Event) -> Option<Input> {
        match event {
            Event::KeyDown { scancode, repeat: false, .. } => Some(Input::Press(keys::key(scancode))),
            Event::KeyUp { scancode, .. } => Some(Input::Release(keys::key(scancode))),
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, .. } => Some(Input::Press(Key::Mouse)),
            Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. } => Some(Input::Release(Key::Mouse)),
            Event::MouseWheel { y, .. } if y != 0 => Some(Input::Wheel(-y.signum())),
            Event::MouseMotion { x, y, .. } => {
                let window = glam::UVec2::from(self.painter.window().size()).as_vec2();
                Some(Input::MouseMoved(vec2(x as f32, y as f32) / window * self.viewport().size))
            }
            Event::Window { win_event: WindowEvent::FocusLost, timestamp, .. } => {
                (timestamp.saturating_sub(self.opened_at) > SETTLING_MILLIS).then_some(Input::Interrupted)
            }
            Event::RenderDeviceReset { .. } => {
                self.painter.forget_images();
                None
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
        // The sdl2 crate has no name for the event that tells of a new layout.
        let may_have_changed = resized.is_some() || events.iter().any(|it| it.is_unknown() || it.is_keyboard());
        let marks = if may_have_changed { keys::changed_marks(&mut self.layout) } else { Vec::new() };
        let from_pads = self.pads.as_mut().map_or(Vec::new(), |pads| pads.poll(&events));
        let from_window = events.into_iter().filter_map(|event| self.translate(event));
        resized.into_iter().chain(marks).chain(from_window).chain(from_pads).collect()
    }

    fn shortcut(&mut self, key: Key) -> Option<Input> {
        (key == Key::Function(11)).then(|| {
            let on = self.painter.window().fullscreen_state() == FullscreenType::Off;
            self.set_full_screen(on);
            Input::FullScreen(on)
        })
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
            Effect::Sound(..) | Effect::MusicNote(..) | Effect::Quit => {}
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::{Color, Drawable, Image, Rect, Sprite};

    #[test]
    #[expect(unsafe_code, reason = "the sdl2 crate can't send this event")]
    fn images_are_uploaded_again_after_the_gpu_is_reset() {
        // SAFETY: the standard library locks the environment for the other tests, and only this one calls SDL.
        unsafe { env::set_var("SDL_VIDEODRIVER", "dummy") };
        let mut window = Window::open("reset").unwrap();
        let image = Arc::new(Image { size: uvec2(1, 1), pixels: vec![Color::WHITE] });
        let area = Rect::new(0.0, 0.0, 8.0, 8.0);
        let sprite = Sprite { image: image.clone(), corner: uvec2(0, 0), size: image.size, area, mirrored: false };
        let picture = Picture { shapes: vec![Drawable::Sprite(sprite.into())], ..Picture::default() };
        let uploads = || Arc::strong_count(&image) - 2;
        window.draw(&picture).unwrap();
        assert_eq!(uploads(), 1);
        let mut reset = sdl2::sys::SDL_Event { padding: [0; 56] };
        reset.type_ = sdl2::event::EventType::RenderDeviceReset as u32;
        // SAFETY: SDL is running, and copies the event.
        unsafe { sdl2::sys::SDL_PushEvent(&raw mut reset) };
        window.poll();
        assert_eq!(uploads(), 0);
        window.draw(&picture).unwrap();
        assert_eq!(uploads(), 1);
    }
}
