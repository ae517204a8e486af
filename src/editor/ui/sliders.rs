//! A slider for a number, with a band under it that shows what is known of the level at each of its positions.

use std::ops::RangeInclusive;

use egui::{Color32, Id, Rect, Response, Role, Slider, SliderClamping, Ui, WidgetInfo, pos2};

use super::theme;
use crate::check::playtest::Probe;
use crate::editor::RangeSummary;
use crate::rules::{ParameterInfo, Unit, ValueType};

/// The colours of the positions at which the level can be won, and can't. They differ in brightness as well as in hue.
pub const WON: Color32 = Color32::from_rgb(0x46, 0xc0, 0x86);
pub const LOST: Color32 = Color32::from_rgb(0xa8, 0x38, 0x44);
const MAX_POSITIONS: f64 = 70.0;
/// A slider reaches this many times the default. Larger values can be typed.
const REACH_BEYOND_DEFAULT: f64 = 3.0;
/// A slider whose default is nothing, or a count of one, reaches this far.
const REACH_WITHOUT_DEFAULT: f64 = 5.0;
/// A shorter time than this makes no difference, since it is less than a tick.
const MIN_SECONDS: f64 = 0.01;

/// The values that a slider can take. There are few enough for the level to be checked at every one.
#[derive(Clone)]
pub struct Positions {
    pub values: Vec<f64>,
    pub step: f64,
}

impl Positions {
    /// Chooses round values for a number that `info` describes. They lie about its `default`, and reach at least as far as
    /// the `largest` value that it has had.
    pub fn new(info: &ParameterInfo, default: f64, largest: f64) -> Self {
        let range = info.range.clone().unwrap_or(-100.0..=100.0);
        let is_small_count = info.value_type == ValueType::WholeNumber && default == 1.0;
        let usual_reach =
            if default == 0.0 || is_small_count { REACH_WITHOUT_DEFAULT } else { REACH_BEYOND_DEFAULT * default.abs() };
        let reach = usual_reach.max(largest).max(range.start() + usual_reach / 2.0);
        let (start, end) = (range.start().max(-reach), range.end().min(reach));

        let least_step = match (&info.value_type, info.unit) {
            (ValueType::WholeNumber, _) => 1.0,
            (_, Some(Unit::Seconds)) => MIN_SECONDS,
            _ => 0.0,
        };
        let round_steps = (-3..9).flat_map(|power| [1.0, 2.5, 5.0].map(|digits| digits * 10f64.powi(power)));
        let suits = |step: &f64| {
            *step >= least_step && (least_step < 1.0 || step.fract() == 0.0) && (end - start) / step <= MAX_POSITIONS
        };
        let step = round_steps.into_iter().find(suits).unwrap_or(end - start);
        let counts = (start / step - 1e-9).ceil() as i64..=(end / step + 1e-9).floor() as i64;
        let values: Vec<f64> = counts.map(|count| (count as f64 * step * 1e6).round() / 1e6).collect();
        Self { values: if values.is_empty() { vec![start] } else { values }, step }
    }

    /// Returns the positions of the slider `id`. They never shrink, so that its scale doesn't change under a drag.
    pub fn of_slider(ui: &Ui, id: Id, info: &ParameterInfo, default: f64, value: f64) -> Self {
        let largest = ui.data_mut(|data| {
            let largest: &mut f64 = data.get_temp_mut_or_default(id);
            *largest = largest.max(value.abs());
            *largest
        });
        Self::new(info, default, largest)
    }

    fn range(&self) -> RangeInclusive<f64> {
        self.values[0]..=self.values[self.values.len() - 1]
    }

    fn nearest(&self, value: f64) -> f64 {
        let index = ((value - self.values[0]) / self.step).round().max(0.0) as usize;
        self.values[index.min(self.values.len() - 1)]
    }

    /// Groups the positions into stretches by what `probe_at` says of each.
    pub fn summarise(&self, probe_at: impl Fn(f64) -> Option<Probe>) -> RangeSummary {
        let stretches = |test: fn(Probe) -> bool| {
            let passes = |value: &f64| probe_at(*value).is_some_and(test);
            let runs = self.values.chunk_by(|one, next| passes(one) == passes(next));
            runs.filter(|run| passes(&run[0])).map(|run| (run[0], run[run.len() - 1])).collect()
        };
        RangeSummary {
            won: stretches(|probe| probe.can_be_won == Some(true)),
            lost: stretches(|probe| probe.can_be_won == Some(false)),
            needs_hold: stretches(|probe| probe.needs_hold == Some(true)),
            needs_skipped: stretches(|probe| probe.needs_hold == Some(false)),
        }
    }
}

/// Adds a slider called `name` across the whole width. Returns its response, and the new value if it was moved.
pub fn slider(ui: &mut Ui, name: &str, positions: &Positions, value: f64) -> (Response, Option<f64>) {
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().interact_size.y = 16.0;
    let mut moved = value;
    let response = ui.add(
        Slider::new(&mut moved, positions.range()).show_value(false).smart_aim(false).clamping(SliderClamping::Edits),
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
    // The arrow keys belong to the game and to the view.
    response.surrender_focus();
    let new_value = Some(positions.nearest(moved)).filter(|&snapped| response.changed() && snapped != value);
    (response, new_value)
}

/// Draws one row of marks under the slider in `rect`, `row` rows down. A position that has a colour is a full block, and one
/// about which nothing is known is only a dot.
pub fn paint_band(ui: &Ui, rect: Rect, row: usize, positions: &Positions, color_at: impl Fn(f64) -> Option<Color32>) {
    // The handle stops short of each end by its own radius.
    let track = rect.x_range().shrink(rect.height() / 2.5);
    let gaps = (positions.values.len().max(2) - 1) as f32;
    let half_width = (track.span() / gaps / 2.0).max(1.0);
    let top = rect.bottom() + 1.0 + 5.0 * row as f32;
    let mut mesh = egui::Mesh::default();
    for (index, &value) in positions.values.iter().enumerate() {
        let x = egui::lerp(track, index as f32 / gaps);
        let block = Rect::from_min_max(
            pos2((x - half_width).max(rect.left()), top),
            pos2((x + half_width).min(rect.right()), top + 4.0),
        );
        match color_at(value) {
            Some(color) => mesh.add_colored_rect(block, color),
            None => mesh.add_colored_rect(
                Rect::from_min_max(pos2(x - 0.5, top + 1.0), pos2(x + 0.5, top + 3.0)),
                theme::WEAK_TEXT,
            ),
        }
    }
    ui.painter().add(mesh);
}

/// Returns the colour that says whether the level can be won, or `None` if that isn't known.
pub fn win_color(probe: Option<Probe>) -> Option<Color32> {
    probe?.can_be_won.map(|can_be_won| if can_be_won { WON } else { LOST })
}

/// Returns the colour that says whether the level's `needs` hold, or `None` if that isn't known.
pub fn needs_color(probe: Option<Probe>) -> Option<Color32> {
    if probe?.can_be_won == Some(false) {
        return Some(Color32::TRANSPARENT);
    }
    probe?.needs_hold.map(|needs_hold| if needs_hold { theme::INFO } else { theme::WARNING })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{TuningSpec, Value};

    #[test]
    fn every_slider_has_a_few_legal_positions_about_its_default() {
        let kinds = crate::kinds::built_in();
        let parameters = kinds.placeable().flat_map(|kind| kinds.parameter_table(kind.name()).unwrap());
        for info in kinds.setting_table(&TuningSpec::default()).into_iter().chain(parameters) {
            let (Some(Value::Number(default)), Some(range)) = (&info.default, &info.range) else { continue };
            let Positions { values, step } = Positions::new(&info, *default, *default);
            assert!((5..=MAX_POSITIONS as usize + 1).contains(&values.len()), "{}: {values:?}", info.name);
            assert!(values.iter().all(|value| range.contains(value)), "{}: {values:?}", info.name);
            assert!(values.iter().any(|value| (value - default).abs() <= step), "{}: {values:?}", info.name);
        }
    }
}
