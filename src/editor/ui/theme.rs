//! The editor's colours, fonts and spacing, and the few widgets that every panel uses.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Button, Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, Response,
    RichText, Role, Stroke, TextStyle, Theme, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use crate::engine::Color;
use crate::engine::one_line;

/// What surrounds the level.
pub const BACKDROP: Color32 = Color32::from_rgb(0x10, 0x12, 0x1a);
pub const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1e, 0x2a);
pub const RAISED: Color32 = Color32::from_rgb(0x2a, 0x2f, 0x41);
pub const HOVERED: Color32 = Color32::from_rgb(0x38, 0x3f, 0x57);
pub const TEXT: Color32 = Color32::from_rgb(0xf0, 0xf2, 0xf8);
pub const WEAK_TEXT: Color32 = Color32::from_rgb(0xa3, 0xab, 0xc4);
pub const ACCENT: Color32 = Color32::from_rgb(0x3f, 0x6f, 0xe8);
pub const GOOD: Color32 = Color32::from_rgb(0x4a, 0xde, 0x94);
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
pub const WARNING: Color32 = Color32::from_rgb(0xff, 0xc1, 0x4d);
pub const INFO: Color32 = Color32::from_rgb(0x6c, 0xc8, 0xff);
/// The colour of the button that starts play.
pub const PLAY: Color32 = Color32::from_rgb(0x17, 0x87, 0x55);

/// `build.rs` makes this from the icons that the panels name.
const ICON_FONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/icons.ttf"));

const RADIUS: CornerRadius = CornerRadius::same(5);

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let on_the_line = egui::FontTweak { y_offset_factor: 0.12, ..Default::default() };
    fonts.font_data.insert("icons".into(), FontData::from_static(ICON_FONT).tweak(on_the_line).into());
    let family = fonts.families.entry(FontFamily::Proportional).or_default();
    family.insert(1.min(family.len()), "icons".into());
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        for (text_style, size) in
            [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 18.0)]
        {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.icon_width = 16.0;
        // A scroll bar that shows only under the pointer gives no sign that there is more.
        style.spacing.scroll.dormant_handle_opacity = 0.35;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.extreme_bg_color = BACKDROP;
        visuals.weak_text_color = Some(WEAK_TEXT);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.handle_shape = egui::style::HandleShape::Circle;
        // A blinking cursor would keep an idle editor drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, ACCENT),
            (&mut widgets.open, HOVERED),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = TEXT;
            widget.corner_radius = RADIUS;
            widget.expansion = 0.0;
        }
        widgets.inactive.bg_fill = HOVERED;
        widgets.hovered.bg_stroke = Stroke::NONE;
        widgets.active.bg_stroke = Stroke::NONE;
    });
}

pub fn panel_frame() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 8))
}

pub fn to_ui_color(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn to_engine_color(color: Color32) -> Color {
    Color(color.to_srgba_unmultiplied())
}

/// Returns `text` with an `icon` before it.
pub fn with_icon(icon: Icon, text: &str) -> String {
    format!("{}  {text}", icon.unicode())
}

/// Adds a button that shows only an icon. Its `name` is shown when the pointer rests on it, with any `shortcut`.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, shortcut: &str, is_selected: bool) -> Response {
    let button = Button::selectable(is_selected, RichText::new(icon.unicode()).size(17.0)).min_size(vec2(32.0, 28.0));
    let response = ui.add(button);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response.on_hover_text(if shortcut.is_empty() { name.into() } else { format!("{name}  ({shortcut})") })
}

/// Adds a button for the end of a row, which shows only an icon.
pub fn row_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let button = Button::new(RichText::new(icon.unicode()).color(WEAK_TEXT)).small().frame_when_inactive(false);
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.add(button)
    });
    response.inner.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response.inner.on_hover_text(name)
}

/// Adds the title of a group of rows.
pub fn group_title(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(
        RichText::new(title.replace('_', " ").to_uppercase()).size(11.0).color(WEAK_TEXT).extra_letter_spacing(1.0),
    );
}

/// Adds a row of equally wide buttons, of which the one for `current` is lit. Returns whether another was chosen.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, choices: &[(T, &str)]) -> bool {
    let before = *current;
    Frame::new().fill(BACKDROP).corner_radius(RADIUS).inner_margin(2).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = (ui.available_width() + 2.0) / choices.len() as f32 - 2.0;
        ui.horizontal(|ui| {
            for &(choice, label) in choices {
                if ui.add_sized(vec2(width, 24.0), Button::selectable(choice == before, label)).clicked() {
                    *current = choice;
                }
            }
        });
    });
    *current != before
}

/// Returns the name of a setting or a kind as it is shown: `jump_height` becomes "Jump height".
pub fn display_name(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Adds a one-line `message` to `job`, after a gap of `indent` points. A name that it has in backticks is set in the
/// typewriter font instead.
pub fn append_message(job: &mut LayoutJob, message: &str, indent: f32) {
    let message = one_line(message);
    let has_pairs = message.matches('`').count().is_multiple_of(2);
    for (index, piece) in message.split(|letter| letter == '`' && has_pairs).enumerate() {
        let font = if index % 2 == 0 { FontId::proportional(13.5) } else { FontId::monospace(12.5) };
        job.append(piece, if index == 0 { indent } else { 0.0 }, TextFormat::simple(font, TEXT));
    }
}

/// Lays out a `message` that stands by itself.
pub fn sentence(message: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    append_message(&mut job, &capitalised(message), 0.0);
    job
}
