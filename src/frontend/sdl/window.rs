//! The frontend that plays in a window, through SDL.

use std::{env, fmt, fs, io};

use glam::{UVec2, uvec2, vec2};
use sdl2::event::{Event, WindowEvent};
use sdl2::mouse::MouseButton;
use sdl2::pixels::PixelFormatEnum;
use sdl2::video::FullscreenType;
use sdl2::{EventPump, VideoSubsystem};

use super::keys::{key_of_scancode, refresh_layout};
use super::{pads::Pads, painter::Painter};
use crate::engine::{Effect, Frontend, Input, Key, KeyboardLayout, Picture, Viewport};
use crate::frontend::FrontendError;

/// Losing the focus this soon after opening doesn't pause the game, because some drivers take it away for a moment.
const FOCUS_GRACE_MILLIS: u32 = 250;
const MIN_WINDOW_SIZE: UVec2 = uvec2(320, 180);
/// The window opens at this many pixels to a picture's unit, if the screen is large enough.
const MAX_INITIAL_SCALE: f32 = 2.0;
/// The refresh rate that is assumed if the display doesn't report one.
const DEFAULT_REFRESH_RATE: u32 = 60;

const SDL_HINTS: [(&str, &str); 4] = [
    // A click that focuses the window also counts as a click.
    ("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"),
    // A pad's buttons are named by their places, not by their labels, which Nintendo's pads have the other way round.
    ("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0"),
    // Windows would otherwise stretch and blur the picture. The second hint also sizes the window, except under
    // sdl2-compat, which ignores it.
    ("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2"),
    ("SDL_WINDOWS_DPI_SCALING", "1"),
];

/// A resizable window that reads the keyboard, the mouse and game pads. F11 makes it fill the screen.
pub struct Window {
    pub(super) painter: Painter,
    pub(super) events: EventPump,
    /// `None` if SDL can't look for pads. The keyboard still works then.
    pads: Option<Pads>,
    pub(super) video: VideoSubsystem,
    /// The viewport that was last reported to the model.
    reported_viewport: Option<Viewport>,
    /// The keyboard layout that was last reported to the model.
    reported_layout: KeyboardLayout,
    /// When the window opened, in milliseconds of SDL's clock.
    opened_at: u32,
}

impl fmt::Debug for Window {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Window").field("title", &self.painter.window().title()).finish_non_exhaustive()
    }
}

impl Window {
    /// Opens a window with this `title`. Fails if there is no real display to show it on.
    pub fn open(title: &str) -> io::Result<Self> {
        let double_size_if_it_fits = |screen: UVec2| {
            let scale = (screen.as_vec2() / Viewport::WINDOW.size).min_element().floor().clamp(1.0, MAX_INITIAL_SCALE);
            (Viewport::WINDOW.size * scale).as_uvec2()
        };
        Self::open_sized(title, double_size_if_it_fits, MIN_WINDOW_SIZE)
    }

    /// Opens a window whose size `size_for_screen` chooses from that of the screen, and that can't be made smaller than
    /// `min_size`.
    pub(super) fn open_sized(title: &str, size_for_screen: fn(UVec2) -> UVec2, min_size: UVec2) -> io::Result<Self> {
        for (name, value) in SDL_HINTS {
            sdl2::hint::set(name, value);
        }
        let sdl = sdl2::init().map_err(io::Error::other)?;
        let video = sdl.video().map_err(|reason| FrontendError::NoDisplay { sdl_reason: Some(reason) })?;
        // SDL falls back to drivers that show nothing. They are accepted only if the user has asked for one.
        let shows_nothing = matches!(video.current_video_driver(), "offscreen" | "dummy" | "evdev");
        if shows_nothing && env::var_os("SDL_VIDEODRIVER").is_none() {
            return Err(FrontendError::NoDisplay { sdl_reason: None }.into());
        }
        let prefer_software = is_software_faster(&video);
        if prefer_software {
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }

        // A renderer may recreate the window, which would blink and lose the focus if it were already showing.
        let mut painter =
            Painter::new(create_hidden_window(&video, title, size_for_screen, min_size)?, prefer_software)?;
        painter.window_mut().show();
        // Text input would bring up a menu of accents when a key is held.
        video.text_input().stop();

        Ok(Self {
            painter,
            pads: Pads::new(&sdl).ok(),
            events: sdl.event_pump().map_err(io::Error::other)?,
            video,
            reported_viewport: None,
            reported_layout: KeyboardLayout::default(),
            opened_at: sdl.timer().map_err(io::Error::other)?.ticks(),
        })
    }

    /// Makes the window fill the screen, or return to its normal size. The window manager may refuse.
    fn set_full_screen(&mut self, on: bool) {
        let mode = if on { FullscreenType::Desktop } else { FullscreenType::Off };
        _ = self.painter.window_mut().set_fullscreen(mode);
    }

    /// Returns the inputs that these `events` of SDL give: any change of size or of keyboard layout first, then keys and the mouse,
    /// then pads.
    pub(super) fn inputs_from(&mut self, events: Vec<Event>) -> Vec<Input> {
        let mut inputs = Vec::new();

        let viewport = self.viewport();
        let was_resized = self.reported_viewport != Some(viewport);
        if was_resized {
            self.reported_viewport = Some(viewport);
            inputs.push(Input::Resized(viewport));
        }
        // The sdl2 crate has no name for the event that announces a new layout, so any unknown event may be that one.
        if was_resized || events.iter().any(|event| event.is_unknown() || event.is_keyboard()) {
            inputs.extend(refresh_layout(&mut self.reported_layout));
        }
        let pad_inputs = self.pads.as_mut().map_or(Vec::new(), |pads| pads.poll(&events));
        for event in events {
            if let Some(input) = self.handle_event(event) {
                inputs.push(input);
            }
        }
        inputs.extend(pad_inputs);
        inputs
    }

    /// Handles one of SDL's keyboard, mouse or window events. Returns the engine's input for it, if there is one.
    fn handle_event(&mut self, event: Event) -> Option<Input> {
        match event {
            Event::KeyDown { scancode, repeat: false, .. } => Some(Input::Press(key_of_scancode(scancode))),
            Event::KeyUp { scancode, .. } => Some(Input::Release(key_of_scancode(scancode))),
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, .. } => Some(Input::Press(Key::Mouse)),
            Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. } => Some(Input::Release(Key::Mouse)),
            // SDL counts a scroll up as positive, and the engine counts a scroll down as positive.
            Event::MouseWheel { y, .. } if y != 0 => Some(Input::Wheel(-y.signum())),
            Event::MouseMotion { x, y, .. } => {
                let window_size = UVec2::from(self.painter.window().size()).as_vec2();
                Some(Input::MouseMoved(vec2(x as f32, y as f32) / window_size * self.viewport().size))
            }
            Event::Window { win_event: WindowEvent::FocusLost, timestamp, .. } => {
                let millis_open = timestamp.saturating_sub(self.opened_at);
                (millis_open > FOCUS_GRACE_MILLIS).then_some(Input::Interrupted)
            }
            Event::RenderDeviceReset { .. } => {
                self.painter.free_all_textures();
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
        self.inputs_from(events)
    }

    /// Switches full screen on or off if `key` is F11, and returns the input that tells the model so.
    fn shortcut(&mut self, key: Key) -> Option<Input> {
        if key != Key::Function(11) {
            return None;
        }
        let on = self.painter.window().fullscreen_state() == FullscreenType::Off;
        self.set_full_screen(on);
        Some(Input::FullScreen(on))
    }

    fn viewport(&self) -> Viewport {
        self.painter.viewport()
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        self.painter.draw(picture, &self.events).map_err(io::Error::other)
    }

    /// Carries out the effects that concern the window. With no frame cap, vsync paces the frames instead.
    fn perform(&mut self, effect: &Effect) {
        match *effect {
            Effect::FullScreen(on) => self.set_full_screen(on),
            Effect::FrameCap(cap) => self.painter.set_vsync(cap.is_none()),
            Effect::Sound(..) | Effect::MusicNote(..) | Effect::Quit => {}
        }
    }

    /// Returns the refresh rate in hertz of the display that the window is on, or 60 if that is unknown.
    fn refresh_rate(&self) -> u32 {
        let display = self.painter.window().display_index();
        match display.and_then(|display| self.video.current_display_mode(display)) {
            Ok(mode) if mode.refresh_rate > 0 => mode.refresh_rate as u32,
            _ => DEFAULT_REFRESH_RATE,
        }
    }
}

/// Creates a hidden, resizable window in the middle of the screen.
fn create_hidden_window(
    video: &VideoSubsystem,
    title: &str,
    size_for_screen: fn(UVec2) -> UVec2,
    min_size: UVec2,
) -> io::Result<sdl2::video::Window> {
    let size = size_for_screen(video.display_usable_bounds(0).map_or(UVec2::MAX, |bounds| bounds.size().into()));
    let min_size = min_size.min(size);
    let mut builder = video.window(title, size.x, size.y);
    builder.position_centered().resizable().allow_highdpi().hidden();
    let mut window = builder.build().map_err(io::Error::other)?;
    window.set_minimum_size(min_size.x, min_size.y).map_err(io::Error::other)?;
    Ok(window)
}

/// Returns whether to paint in software rather than with SDL's renderer.
///
/// That is so under X11 with no GPU, where emulated OpenGL is many times slower. But SDL 2 can draw on a 30-bit display
/// only with its renderer, and a renderer that the user has named is always used.
fn is_software_faster(video: &VideoSubsystem) -> bool {
    let is_30_bit = video.current_display_mode(0).is_ok_and(|mode| mode.format == PixelFormatEnum::Unknown);
    let user_chose_renderer = env::var_os("SDL_RENDER_DRIVER").is_some();
    video.current_video_driver() == "x11" && !has_gpu() && !is_30_bit && !user_chose_renderer
}

/// Returns whether the machine has a GPU. Only Linux is checked, by its render nodes; other systems are assumed to.
fn has_gpu() -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }
    let Ok(devices) = fs::read_dir("/dev/dri") else { return false };
    devices.flatten().any(|device| device.file_name().to_string_lossy().starts_with("renderD"))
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
        // The test and the picture hold the image; any other holder is an upload.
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
