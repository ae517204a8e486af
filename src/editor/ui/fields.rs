//! A row for one setting or one parameter, with the widget that suits its type.

use egui::{Align, DragValue, Id, Layout, Rect, RichText, Role, TextEdit, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::sliders::{self, Positions};
use super::theme::{self, display_name};
use crate::check::playtest::Probe;
use crate::editor::RangeSummary;
use crate::rules::{ParameterInfo, Unit, Value, ValueType};

/// A parameter with more choices than this gets a menu.
const MAX_CHOICES_IN_A_ROW: usize = 4;

/// Says what is known of the level at other values of a setting.
pub struct Probes<'a> {
    pub at: &'a dyn Fn(&Value) -> Option<Probe>,
    /// Whether the level has any `needs`.
    pub shows_needs: bool,
}

/// One setting or parameter, and what has been done with its widgets in this frame.
pub struct Field<'a> {
    info: &'a ParameterInfo,
    given: Option<&'a Value>,
    probes: Option<Probes<'a>>,
    pub id: Id,
    /// The new value, if there is one. `Some(None)` leaves the parameter out.
    pub change: Option<Option<Value>>,
    /// The values that its widgets can give, if they are in view.
    pub choices: Vec<Value>,
    /// What is known of the slider that the pointer is on.
    pub summary: Option<RangeSummary>,
    pub is_pointed_at: bool,
}

impl<'a> Field<'a> {
    /// Adds the row for the parameter that `info` describes, which has the value `given` or else its default.
    pub fn show(ui: &mut Ui, info: &'a ParameterInfo, given: Option<&'a Value>, probes: Option<Probes<'a>>) -> Self {
        let id = Id::unique((info.group, &info.name));
        let mut field =
            Self { info, given, probes, id, change: None, choices: Vec::new(), summary: None, is_pointed_at: false };
        let area = ui.push_id(id, |ui| field.show_widgets(ui)).response.rect;
        field.is_pointed_at |= ui.rect_contains_pointer(area) && ui.ctx().dragged_id().is_none();
        if !ui.is_rect_visible(area) {
            field.choices.clear();
        }
        field
    }

    fn value(&self) -> Option<&'a Value> {
        self.given.or(self.info.default.as_ref())
    }

    fn set(&mut self, value: Value) {
        self.change = Some(Some(value));
    }

    fn show_widgets(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 1.0;
        let name = display_name(&self.info.name);
        match &self.info.value_type {
            ValueType::Flag => self.show_flag(ui, &name),
            ValueType::Number | ValueType::WholeNumber => {
                let number =
                    |value: Option<&Value>| if let Some(&Value::Number(number)) = value { Some(number) } else { None };
                let default = number(self.info.default.as_ref()).unwrap_or_default();
                self.show_number(ui, &name, number(self.value()), default, Value::Number);
            }
            ValueType::Size => {
                let size = self.value().and_then(Value::as_pair).unwrap_or([1.0; 2]);
                let default = self.info.default.as_ref().and_then(Value::as_pair).unwrap_or([1.0; 2]);
                let largest = default[0].max(default[1]) * 2.0;
                self.show_number(ui, &format!("{name}: width"), Some(size[0]), largest, |width| {
                    Value::from_pair([width, size[1]])
                });
                self.show_number(ui, &format!("{name}: height"), Some(size[1]), largest, |height| {
                    Value::from_pair([size[0], height])
                });
            }
            ValueType::Choice(choices) => self.show_choice(ui, &name, choices),
            ValueType::Offset => self.show_offset(ui, &name),
            ValueType::OffsetList => {
                let count = if let Some(Value::List(points)) = self.given { points.len() } else { 0 };
                let text = if count == 0 { "Drag a + to bend it".into() } else { format!("Bends: {count}") };
                self.title_row(ui, &name, |_, ui| _ = ui.weak(text));
            }
            _ => self.show_text(ui, &name),
        }
    }

    /// Adds a row with `name` at the left, and at the right whatever `add_widgets` adds and a button to reset the value.
    fn title_row(&mut self, ui: &mut Ui, name: &str, add_widgets: impl FnOnce(&mut Self, &mut Ui)) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.y = 1.0;
            let label = ui.label(name);
            if self.probes.is_none() && !self.info.help.is_empty() {
                label.on_hover_text(self.info.help);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                add_widgets(self, ui);
                let differs = self.given.is_some() && self.given != self.info.default.as_ref();
                if differs
                    && theme::row_button(ui, Icon::RotateCcw, &format!("Reset {}", name.to_lowercase())).clicked()
                {
                    self.change = Some(None);
                }
            });
        });
    }

    fn show_flag(&mut self, ui: &mut Ui, name: &str) {
        let choices = [Value::Flag(false), Value::Flag(true)];
        self.show_choice(ui, name, &choices);
    }

    fn show_choice(&mut self, ui: &mut Ui, name: &str, choices: &[Value]) {
        self.choices = choices.into();
        if choices.len() > MAX_CHOICES_IN_A_ROW {
            return self.show_menu(ui, name, choices);
        }
        self.title_row(ui, name, |field, ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for choice in choices.iter().rev() {
                let label = match choice {
                    Value::Flag(is_on) => if *is_on { "on" } else { "off" }.into(),
                    Value::Text(text) => text.clone(),
                    other => other.to_string(),
                };
                let button = ui.add(egui::Button::new(&label).selected(field.value() == Some(choice)));
                button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name}: {label}")));
                if button.clicked() {
                    field.set(choice.clone());
                }
                field.mark_choice(ui, button.rect, choice);
            }
        });
        ui.add_space(if self.probes.is_some() { 8.0 } else { 0.0 });
    }

    fn show_menu(&mut self, ui: &mut Ui, name: &str, choices: &[Value]) {
        let label_of = |value: &Value| if let Value::Text(text) = value { text.clone() } else { value.to_string() };
        self.title_row(ui, name, |field, ui| {
            let menu =
                egui::ComboBox::from_id_salt(name).selected_text(field.value().map(label_of).unwrap_or_default());
            menu.height(400.0).show_ui(ui, |ui| {
                for choice in choices {
                    if ui.selectable_label(field.value() == Some(choice), label_of(choice)).clicked() {
                        field.set(choice.clone());
                    }
                }
            });
        });
    }

    /// Underlines the button in `rect` with what is known of the level if it is chosen.
    fn mark_choice(&self, ui: &Ui, rect: Rect, choice: &Value) {
        let Some(probes) = &self.probes else { return };
        let probe = (probes.at)(choice);
        let colors = [sliders::win_color(probe), sliders::needs_color(probe).filter(|_| probes.shows_needs)];
        for (row, color) in colors.into_iter().enumerate() {
            let y = rect.bottom() + 3.0 + 4.0 * row as f32;
            ui.painter().hline(rect.x_range().shrink(3.0), y, (3.0, color.unwrap_or_default()));
        }
    }

    /// Adds a number that can be typed, and a slider for it. `to_value` makes the parameter's whole value from it.
    fn show_number(
        &mut self,
        ui: &mut Ui,
        name: &str,
        number: Option<f64>,
        default: f64,
        to_value: impl Fn(f64) -> Value,
    ) {
        let range = self.info.range.clone().unwrap_or(f64::MIN..=f64::MAX);
        let shown = number.unwrap_or(range.start().max(0.0));
        let positions = Positions::of_slider(ui, self.id.with(name), self.info, default, shown);
        self.title_row(ui, name, |field, ui| {
            let mut typed = shown;
            let suffix = unit_suffix(field.info.unit, shown);
            let decimals = if field.info.value_type == ValueType::WholeNumber { 0 } else { 3 };
            let mut box_ = DragValue::new(&mut typed)
                .range(range)
                .speed(positions.step / 4.0)
                .max_decimals(decimals)
                .update_while_editing(false);
            box_ = match number {
                Some(_) => box_.custom_formatter(|value, _| ((value * 1e3).round() / 1e3).to_string()).suffix(suffix),
                None => box_.custom_formatter(|_, _| "none".into()),
            };
            let response = ui.add(box_);
            response.widget_info(|| WidgetInfo::labeled(Role::SpinButton, true, format!("{name} value")));
            if response.changed() && (typed - shown).abs() > 5e-4 {
                let precision = 10f64.powi(decimals as i32);
                field.set(to_value((typed * precision).round() / precision));
            }
        });
        let (response, moved) = ui.scope(|ui| sliders::slider(ui, name, &positions, shown)).inner;
        if let Some(moved) = moved {
            self.set(to_value(moved));
        }
        self.is_pointed_at |= response.dragged();
        let Some(probes) = &self.probes else { return ui.add_space(2.0) };
        let mut nearest_first = positions.values.clone();
        nearest_first.sort_by(|one, other| (one - shown).abs().total_cmp(&(other - shown).abs()));
        self.choices.extend(nearest_first.into_iter().map(&to_value));
        let probe_at = |value: f64| (probes.at)(&to_value(value));
        sliders::paint_band(ui, response.rect, 0, &positions, |value| sliders::win_color(probe_at(value)));
        if probes.shows_needs {
            sliders::paint_band(ui, response.rect, 1, &positions, |value| sliders::needs_color(probe_at(value)));
        }
        ui.add_space(if probes.shows_needs { 10.0 } else { 5.0 });
        if self.summary.is_none() || response.hovered() || response.dragged() {
            self.summary = Some(positions.summarise(probe_at));
        }
    }

    fn show_offset(&mut self, ui: &mut Ui, name: &str) {
        let before = self.value().and_then(Value::as_pair).unwrap_or_default();
        self.title_row(ui, name, |field, ui| {
            let mut offset = before;
            for (tiles, direction) in offset.iter_mut().zip([" across", " down"]).rev() {
                ui.add(DragValue::new(tiles).speed(0.05).max_decimals(1).suffix(direction).update_while_editing(false));
            }
            if offset != before {
                field.set(Value::from_pair(offset));
            }
        });
    }

    fn show_text(&mut self, ui: &mut Ui, name: &str) {
        self.title_row(ui, name, |_, _| {});
        let text = match self.value() {
            Some(Value::Text(text)) => text.clone(),
            Some(Value::List(lines)) => {
                let line = |value: &Value| if let Value::Text(text) = value { text.clone() } else { value.to_string() };
                lines.iter().map(line).collect::<Vec<String>>().join("\n")
            }
            other => other.map(Value::to_string).unwrap_or_default(),
        };
        if let Some(typed) = text_box(ui, self.id.with("text"), name, &text, true) {
            self.change = Some((!typed.is_empty()).then_some(Value::Text(typed)));
        }
        ui.add_space(2.0);
    }
}

fn unit_suffix(unit: Option<Unit>, number: f64) -> &'static str {
    match unit {
        Some(Unit::Tiles) if number == 1.0 => " tile",
        Some(Unit::Tiles) => " tiles",
        Some(Unit::Seconds) => " s",
        Some(Unit::TilesPerSecond) => " tiles/s",
        None => "",
    }
}

/// Adds a box called `name` that shows `text`, and returns what has been typed in it if that has changed.
///
/// While the box has the focus it keeps what is typed, even if the edit is refused, since half a word is often wrong.
pub fn text_box(ui: &mut Ui, id: Id, name: &str, text: &str, allows_lines: bool) -> Option<String> {
    text_box_with(ui, id, name, text, |ui, typed| {
        let edit = if allows_lines { TextEdit::multiline(typed).desired_rows(1) } else { TextEdit::singleline(typed) };
        ui.add(edit.id(id).desired_width(ui.available_width()).hint_text(RichText::new("none").weak()))
    })
}

/// Works like [`text_box`], with the widget that `add_widget` adds. That widget must have the `id`.
pub fn text_box_with(
    ui: &mut Ui,
    id: Id,
    name: &str,
    text: &str,
    add_widget: impl FnOnce(&mut Ui, &mut String) -> egui::Response,
) -> Option<String> {
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let mut typed: String = ui.data(|data| data.get_temp(id)).filter(|_| has_focus).unwrap_or_else(|| text.into());
    let response = add_widget(ui, &mut typed);
    response.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, name));
    ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    response.changed().then_some(typed)
}
