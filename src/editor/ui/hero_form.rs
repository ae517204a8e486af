//! The form in which a designer types the size, the speed and the jump that their own game gives its player.

use egui::{Align, Button, DragValue, Layout, RichText, Role, Ui, WidgetInfo};

use super::theme;
use crate::check::Retuning;
use crate::editor::hero::{Hero, Units};
use crate::editor::project::Scope;
use crate::editor::session::Session;
use crate::rules::{TuningSpec, Value};

/// The powers of "a second" in the units of a length, a speed and an acceleration.
const LENGTH: i32 = 0;
const SPEED: i32 = 1;
const ACCELERATION: i32 = 2;

pub struct HeroForm {
    hero: Hero,
    units: Units,
    /// The side of a tile in the game's code, if the designer has said that it differs from the map's.
    pixels_per_tile: Option<f64>,
    frame_rate: f64,
}

impl Default for HeroForm {
    fn default() -> Self {
        Self { hero: Hero::default(), units: Units::PixelsAndSeconds, pixels_per_tile: None, frame_rate: 60.0 }
    }
}

impl HeroForm {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        let units = [
            (Units::PixelsAndSeconds, "px, s"),
            (Units::PixelsAndFrames, "px, frames"),
            (Units::TilesAndSeconds, "tiles, s"),
        ];
        theme::tabs(ui, &mut self.units, &units);
        let cell_height = session.project.roles().map_or(1.0, |map| map.cell_size().y);
        let tile = self.pixels_per_tile.unwrap_or(cell_height);
        if self.units != Units::TilesAndSeconds {
            self.pixels_per_tile = number_row(ui, "Tile size", tile, " px").or(self.pixels_per_tile);
        }
        if self.units == Units::PixelsAndFrames {
            self.frame_rate = number_row(ui, "Frames a second", self.frame_rate, "").unwrap_or(self.frame_rate);
        }
        self.show_numbers(ui, tile);

        let hero = &mut self.hero;
        ui.horizontal_wrapped(|ui| {
            let mut has_air_jump = hero.air_jumps > 0;
            ui.checkbox(&mut has_air_jump, "Double jump");
            hero.air_jumps = has_air_jump.into();
            ui.checkbox(&mut hero.wall_jump, "Wall jump");
            ui.checkbox(&mut hero.dash, "Dash");
            ui.checkbox(&mut hero.has_attack, "Attack");
        });
        ui.add_space(4.0);
        let size = egui::vec2(ui.available_width(), 26.0);
        if ui.add(Button::new("Use these numbers").fill(theme::ACCENT).min_size(size)).clicked() {
            retune_every_map(&hero.to_tuning(), session);
        }
        if ui.add(Button::new("Keep boxhop's own moves").min_size(size)).clicked() {
            retune_every_map(&vec![("run_speed", Value::Number(TuningSpec::default().run_speed))], session);
        }
    }

    fn show_numbers(&mut self, ui: &mut Ui, pixels_per_tile: f64) {
        let Self { units, frame_rate, .. } = *self;
        let row = |ui: &mut Ui, name: &str, value: &mut f64, per_second: i32| {
            let scale = units.scale(pixels_per_tile, frame_rate, per_second);
            let typed = number_row(ui, name, *value * scale, &suffix(units, per_second));
            *value = typed.map_or(*value, |typed| typed / scale);
            typed.is_some()
        };
        let hero = &mut self.hero;
        row(ui, "Width", &mut hero.size[0], LENGTH);
        row(ui, "Height", &mut hero.size[1], LENGTH);
        row(ui, "Run speed", &mut hero.run_speed, SPEED);
        hero.run_up = number_or_zero_row(ui, "Time to full speed", hero.run_up, " s").unwrap_or(hero.run_up);
        row(ui, "Fastest fall", &mut hero.max_fall, SPEED);
        ui.separator();
        row(ui, "Jump speed", &mut hero.jump_speed, SPEED);
        row(ui, "Gravity", &mut hero.gravity, ACCELERATION);
        ui.label(RichText::new("or").small().weak());
        let mut height = hero.jump_height();
        if row(ui, "Jump height", &mut height, LENGTH) {
            hero.set_jump(height, hero.jump_time());
        }
        if let Some(time) = number_row(ui, "Time to the top", hero.jump_time(), " s") {
            hero.set_jump(hero.jump_height(), time);
        }
        ui.separator();
    }
}

fn retune_every_map(tuning: &Retuning, session: &mut Session) {
    session.edit(None, |project| {
        for (name, value) in tuning {
            project.set_setting(Scope::Game, &["tuning", name], Some(value))?;
        }
        Ok(())
    });
}

fn suffix(units: Units, per_second: i32) -> String {
    let (length, time) = match units {
        Units::PixelsAndSeconds => ("px", "s"),
        Units::PixelsAndFrames => ("px", "frame"),
        Units::TilesAndSeconds => ("tiles", "s"),
    };
    match per_second {
        LENGTH => format!(" {length}"),
        SPEED => format!(" {length}/{time}"),
        _ => format!(" {length}/{time}²"),
    }
}

/// Adds a row with a number above zero, and returns the new number if there is one.
fn number_row(ui: &mut Ui, name: &str, number: f64, suffix: &str) -> Option<f64> {
    number_or_zero_row(ui, name, number, suffix).filter(|typed| typed.is_normal())
}

/// Adds a row with a number that can be typed, and returns the new number if there is one. A game's code often gives a jump a
/// minus sign, so that is dropped.
fn number_or_zero_row(ui: &mut Ui, name: &str, number: f64, suffix: &str) -> Option<f64> {
    let mut typed = number;
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.y = 1.0;
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let value =
                DragValue::new(&mut typed).speed(number.max(0.5) / 100.0).update_while_editing(false).suffix(suffix);
            let response = ui.add(value.custom_formatter(|value, _| ((value * 1e3).round() / 1e3).to_string()));
            response
                .widget_info(|| WidgetInfo::labeled(Role::SpinButton, true, format!("Hero's {}", name.to_lowercase())));
        });
    });
    Some(typed.abs()).filter(|&typed| typed != number && typed.is_finite())
}
