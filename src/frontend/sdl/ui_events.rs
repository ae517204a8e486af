//! Turns SDL's events into those of the editor's UI library.

use egui::{Event as UiEvent, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, TouchPhase, pos2, vec2};
use sdl2::clipboard::ClipboardUtil;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Keycode, Mod, Scancode};
use sdl2::mouse::MouseButton;

/// Remembers which modifier keys are down, since SDL's mouse events don't say.
#[derive(Default)]
pub struct UiEvents {
    modifiers: Modifiers,
}

impl UiEvents {
    /// Adds to `translated` whatever `event` means to the panels, which are enlarged by `zoom`.
    pub fn translate(&mut self, event: &Event, zoom: f32, clipboard: &ClipboardUtil, translated: &mut Vec<UiEvent>) {
        let point = |x: i32, y: i32| pos2(x as f32 / zoom, y as f32 / zoom);
        let modifiers = self.modifiers;
        match *event {
            Event::MouseMotion { x, y, .. } => translated.push(UiEvent::PointerMoved(point(x, y))),
            Event::MouseButtonDown { mouse_btn, x, y, .. } | Event::MouseButtonUp { mouse_btn, x, y, .. } => {
                let pressed = matches!(event, Event::MouseButtonDown { .. });
                translated.extend(button_of(mouse_btn).map(|button| UiEvent::PointerButton {
                    pos: point(x, y),
                    button,
                    pressed,
                    modifiers,
                }));
            }
            Event::MouseWheel { precise_x, precise_y, .. } => translated.push(UiEvent::MouseWheel {
                unit: MouseWheelUnit::Line,
                delta: vec2(-precise_x, precise_y),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Unknown,
                modifiers,
            }),
            Event::KeyDown { keycode, scancode, keymod, repeat, .. }
            | Event::KeyUp { keycode, scancode, keymod, repeat, .. } => {
                self.modifiers = modifiers_of(keymod);
                translated.push(UiEvent::ModifiersChanged(self.modifiers));
                let Some(key) = key_of(keycode, scancode) else { return };
                let pressed = matches!(event, Event::KeyDown { .. });
                translated.push(UiEvent::Key { key, physical_key: None, pressed, repeat, modifiers: self.modifiers });
                match key {
                    _ if !pressed || !self.modifiers.command => {}
                    Key::C => translated.push(UiEvent::Copy),
                    Key::X => translated.push(UiEvent::Cut),
                    Key::V => translated
                        .extend(clipboard.clipboard_text().ok().map(|text| UiEvent::Paste(text.replace("\r\n", "\n")))),
                    _ => {}
                }
            }
            Event::TextInput { ref text, .. } => translated.push(UiEvent::Text(text.clone())),
            Event::Window { win_event: WindowEvent::Leave, .. } => translated.push(UiEvent::PointerGone),
            Event::Window { win_event: WindowEvent::FocusLost, .. } => {
                self.modifiers = Modifiers::NONE;
                translated.extend([UiEvent::ModifiersChanged(Modifiers::NONE), UiEvent::WindowFocused(false)]);
            }
            _ => {}
        }
    }
}

fn button_of(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        _ => None,
    }
}

/// Names a key by its label. On a keyboard with other letters, such as a Russian one, it goes by its position, so that
/// Ctrl+Z still works.
fn key_of(keycode: Option<Keycode>, scancode: Option<Scancode>) -> Option<Key> {
    let by_name = |name: &str| Key::from_name(name.trim_start_matches("Keypad "));
    keycode.and_then(|keycode| by_name(&keycode.name())).or_else(|| by_name(scancode?.name()))
}

fn modifiers_of(keymod: Mod) -> Modifiers {
    let ctrl = keymod.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD);
    let mac_cmd = cfg!(target_os = "macos") && keymod.intersects(Mod::LGUIMOD | Mod::RGUIMOD);
    let alt = keymod.intersects(Mod::LALTMOD | Mod::RALTMOD);
    // Windows reports AltGr, which types letters, as Ctrl with Alt.
    let command = if cfg!(target_os = "macos") { mac_cmd } else { ctrl && !alt };
    Modifiers { alt, ctrl, shift: keymod.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD), mac_cmd, command }
}
