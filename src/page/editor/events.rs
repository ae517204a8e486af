//! Translates a browser's events into the editor's input.

use egui::{
    CursorIcon, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, RawInput, TouchPhase,
    ViewportId,
};
use glam::Vec2;

use super::protocol::{Frame, PageEvent};
use crate::editor::FrameInput;
use crate::engine::Input;
use crate::page::key_codes::key_for_code;

/// The buttons of a mouse, by the browser's numbers.
const BUTTONS: [PointerButton; 3] = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];

/// Returns the editor's input for `frame`. `modifiers` are the keys that were held after the last frame, and are updated.
pub fn translate(frame: Frame, modifiers: &mut Modifiers) -> FrameInput {
    let to_point = |at: Vec2| egui::pos2(at.x, at.y);
    let mut ui = RawInput {
        time: Some(frame.now / 1000.0),
        screen_rect: Some(egui::Rect::from_min_max(egui::Pos2::ZERO, to_point(frame.size))),
        ..RawInput::default()
    };
    ui.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(frame.pixel_ratio);
    let mut game = Vec::new();
    for event in frame.events {
        ui.events.push(match event {
            PageEvent::Move(at) => Event::PointerMoved(to_point(at)),
            PageEvent::Button { at, button, pressed } => {
                let Some(&button) = BUTTONS.get(usize::from(button)) else { continue };
                Event::PointerButton { pos: to_point(at), button, pressed, modifiers: *modifiers }
            }
            PageEvent::Leave => Event::PointerGone,
            PageEvent::Wheel(delta) => Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: -to_point(delta).to_vec2(),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Unknown,
                modifiers: *modifiers,
            },
            PageEvent::Key { key, code, pressed, repeat } => {
                if !repeat {
                    let position = key_for_code(&code);
                    game.push(if pressed { Input::Press(position) } else { Input::Release(position) });
                }
                // On a keyboard with other letters, such as a Russian one, a key goes by its position, so that Ctrl+Z works.
                let Some(key) = Key::from_name(&key).or_else(|| Key::from_name(code.strip_prefix("Key")?)) else {
                    continue;
                };
                Event::Key { key, physical_key: None, pressed, repeat, modifiers: *modifiers }
            }
            PageEvent::Modifiers { alt, ctrl, shift, command } => {
                *modifiers = Modifiers { alt, ctrl, shift, command, mac_cmd: command && !ctrl };
                Event::ModifiersChanged(*modifiers)
            }
            PageEvent::Text(text) => Event::Text(text),
            PageEvent::Paste(text) => Event::Paste(text.replace("\r\n", "\n")),
            PageEvent::Copy => Event::Copy,
            PageEvent::Cut => Event::Cut,
            PageEvent::Blur => {
                game.push(Input::Interrupted);
                Event::WindowFocused(false)
            }
        });
    }
    FrameInput { ui, game }
}

/// Returns the value of the CSS property `cursor` that shows `icon`.
pub fn css_cursor(icon: CursorIcon) -> &'static str {
    match icon {
        CursorIcon::Text => "text",
        CursorIcon::PointingHand => "pointer",
        CursorIcon::Move | CursorIcon::Grab | CursorIcon::Grabbing => "move",
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => "ew-resize",
        CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => "ns-resize",
        CursorIcon::ResizeNwSe => "nwse-resize",
        _ => "default",
    }
}
