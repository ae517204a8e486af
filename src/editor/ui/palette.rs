//! The palette: a picture of every tile and every kind, to paint with.

use std::sync::Arc;

use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use glam::{IVec2, UVec2, Vec2, ivec2};

use super::canvas::Canvas;
use super::theme::{self, display_name};
use crate::editor::session::Session;
use crate::editor::tools::Tool;
use crate::engine::{Image, Medium, Viewport, one_line};
use crate::format::editing::{GlyphTable, LevelText, Stamp};
use crate::format::{Bundle, Files, LevelName};
use crate::rules::{Area, GameState, Kind, Kinds, Level, Look, Parameters, Tile, Value, ValueType};
use crate::show::{ViewTransform, plan_view};

const COLUMNS: usize = 4;
/// The side of a picture, in points.
const PICTURE_SIDE: f32 = 40.0;
const LABEL_HEIGHT: f32 = 17.0;
const MAX_LETTERS_AT_FULL_SIZE: usize = 9;
/// The most of a level's own stamps that are listed.
const MAX_OWN_STAMPS: usize = 24;
/// How far a new platform or portal leads if it isn't dragged, in tiles.
const STARTING_OFFSET: [f64; 2] = [6.0, 0.0];
/// Each stamp is pictured in this cell of this level.
const SAMPLE_CELL: IVec2 = ivec2(12, 5);
const SAMPLE_LEVEL: &str = "........................\n........................\n........................\n........................\n\
                            ........................\n........................\n........................\n........................\n\
                            @.......................\n#.......................\n";

/// One thing to paint with.
struct Entry {
    stamp: Stamp,
    /// It is `None` for a kind that draws nothing, such as a script.
    picture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Palette {
    /// One for each tile and each kind.
    basics: Vec<Entry>,
    /// The level's own variations, such as a blue door.
    own: Vec<Entry>,
    /// The colours and sprites that the pictures were drawn with, and the pixels to a point.
    drawn_with: Option<(Look, f32)>,
    /// The name and the keys of each table that the level had when the pictures were drawn.
    drawn_tables: Vec<(String, Arc<Parameters>)>,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, canvas: &mut Canvas, session: &mut Session) {
        self.update(ui, session);
        if session.project.is_map() {
            theme::group_title(ui, "Place");
            show_grid(ui, self.basics.iter().filter(|entry| ["start", "goal"].contains(&entry.stamp.kind)), session);
            return super::roles::show_summary(ui, canvas, session);
        }
        let kinds = session.project.level_kinds().clone();
        let is_terrain = |entry: &&Entry| {
            kinds.get(entry.stamp.kind).map_or(entry.stamp != Stamp::START, |kind| kind.tile().is_some())
        };
        theme::group_title(ui, "Terrain");
        show_grid(ui, self.basics.iter().filter(is_terrain), session);
        let has_table = |entry: &&Entry| kinds.get(entry.stamp.kind).is_some_and(Kind::is_table);
        theme::group_title(ui, "Things");
        show_grid(ui, self.basics.iter().filter(|entry| !is_terrain(entry) && !has_table(entry)), session);
        theme::group_title(ui, "Things that you can rewrite");
        show_grid(ui, self.basics.iter().filter(has_table), session);
        if !self.own.is_empty() {
            theme::group_title(ui, "In this level");
            show_grid(ui, self.own.iter(), session);
        }
    }

    /// Returns whether things of this `kind` draw nothing, and so need a mark to be found by.
    pub fn is_invisible(&self, kind: &str) -> bool {
        self.basics.iter().any(|entry| entry.stamp.kind == kind && entry.picture.is_none())
    }

    /// Draws whichever pictures are missing or out of date.
    fn update(&mut self, ui: &Ui, session: &Session) {
        let project = &session.project;
        let level_look = project.level().map(|level| level.spec().look.clone()).unwrap_or_default();
        let look = Look { palette: level_look.palette, sprites: level_look.sprites, ..Look::default() };
        let scale = ui.pixels_per_point();
        let entry_for = |stamp: Stamp| {
            let image = picture_of(&stamp, &look, project.level_kinds(), (PICTURE_SIDE * scale).round() as u32);
            let picture = image.map(|image| {
                let pixels =
                    ColorImage::from_rgba_unmultiplied([image.size.x as usize, image.size.y as usize], &image.bytes());
                ui.ctx().load_texture(stamp.kind, pixels, TextureOptions::NEAREST)
            });
            Entry { stamp, picture }
        };
        let is_same_sheet =
            |(old, new): (&crate::rules::SpriteSheet, &crate::rules::SpriteSheet)| Arc::ptr_eq(&old.image, &new.image);
        let tables = project.level().into_iter().flat_map(|level| &level.spec().kind_tables);
        let tables: Vec<(String, Arc<Parameters>)> =
            tables.map(|table| (table.kind.clone(), table.parameters.clone())).collect();
        let has_same_tables = std::mem::replace(&mut self.drawn_tables, tables) == self.drawn_tables;
        let is_current = has_same_tables
            && self.drawn_with.as_ref().is_some_and(|(old, old_scale)| {
                let has_same_sprites = old.sprites.keys().eq(look.sprites.keys())
                    && old.sprites.values().zip(look.sprites.values()).all(is_same_sheet);
                old.palette == look.palette && has_same_sprites && *old_scale == scale
            });
        if !is_current {
            let stamps = Stamp::all(project.level_kinds()).filter(|stamp| *stamp != Stamp::AIR);
            self.basics =
                stamps.map(|stamp| entry_for(with_starting_parameters(stamp, project.level_kinds()))).collect();
            self.own.clear();
        }

        // While something is dragged, its parameters change in every frame.
        if !is_current || !ui.input(|input| input.pointer.any_down()) {
            let is_plain_slope =
                |stamp: &Stamp| [true, false].into_iter().any(|right| *stamp == Stamp::slope(right, false));
            let is_own = |stamp: &&Stamp| {
                !stamp.parameters.is_empty()
                    && !is_plain_slope(stamp)
                    && self.basics.iter().all(|entry| entry.stamp != **stamp)
            };
            let stamps = project.text().into_iter().flat_map(LevelText::stamps).map(|(stamp, _)| stamp).filter(is_own);
            let mut known = std::mem::take(&mut self.own);
            for stamp in stamps.take(MAX_OWN_STAMPS) {
                let kept = known.iter().position(|entry| entry.stamp == *stamp).map(|index| known.swap_remove(index));
                self.own.push(kept.unwrap_or_else(|| entry_for(stamp.clone())));
            }
        }
        self.drawn_with = Some((look, scale));
    }
}

fn show_grid<'a>(ui: &mut Ui, entries: impl Iterator<Item = &'a Entry>, session: &mut Session) {
    let entries: Vec<&Entry> = entries.collect();
    let size = vec2((ui.available_width() / COLUMNS as f32).floor(), PICTURE_SIDE + LABEL_HEIGHT + 4.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        for row in entries.chunks(COLUMNS) {
            ui.horizontal(|ui| row.iter().for_each(|entry| show_entry(ui, entry, size, session)));
        }
    });
}

fn show_entry(ui: &mut Ui, entry: &Entry, size: egui::Vec2, session: &mut Session) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let is_in_hand = session.tools.tool.paints() && session.tools.stamp == entry.stamp;
    let painter = ui.painter();
    if is_in_hand || response.hovered() {
        painter.rect_filled(rect, 6.0, if is_in_hand { theme::ACCENT } else { theme::RAISED });
    }
    let corner = pos2((rect.center().x - PICTURE_SIDE / 2.0).round(), rect.top().round() + 4.0);
    let picture_area = Rect::from_min_size(corner, egui::Vec2::splat(PICTURE_SIDE));
    match &entry.picture {
        Some(texture) => {
            _ = painter.image(
                texture.id(),
                picture_area,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            )
        }
        None => {
            painter.rect_stroke(picture_area, 4.0, Stroke::new(1.0, theme::HOVERED), StrokeKind::Inside);
            painter.text(
                picture_area.center(),
                Align2::CENTER_CENTER,
                INVISIBLE_ICON.unicode(),
                FontId::proportional(20.0),
                theme::TEXT,
            );
        }
    }
    let name = display_name(entry.stamp.kind);
    let color = if is_in_hand { Color32::WHITE } else { theme::WEAK_TEXT };
    painter.with_clip_rect(rect.expand(2.0)).text(
        rect.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        &name,
        FontId::proportional(if name.chars().count() > MAX_LETTERS_AT_FULL_SIZE { 9.0 } else { 11.0 }),
        color,
    );

    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
    let kinds = session.project.level_kinds();
    let mut lines = vec![name, description_of(&entry.stamp, kinds).into(), describe_parameters(&entry.stamp)];
    lines.retain(|line| !line.is_empty());
    if response.on_hover_text(lines.join("\n")).clicked() {
        session.tools.choose_stamp(entry.stamp.clone());
        // Nobody wants a rectangle full of doors.
        if !entry.stamp.parameters.is_empty()
            || session.project.is_map()
            || is_single(&entry.stamp, session.project.level_kinds())
        {
            session.tools.choose_tool(Tool::Brush);
        }
    }
}

/// Says in a sentence what `stamp` does. It is empty for a kind that has no description.
pub fn description_of(stamp: &Stamp, kinds: &Kinds) -> &'static str {
    match stamp.kind {
        "solid" => "Ground, a wall or a ceiling.",
        "oneway" => "A ledge that the player can jump up through.",
        "spikes" => "They kill at a touch, and point away from the ground that holds them.",
        "ladder" => "The player climbs it with Up and Down.",
        "decor" => "Scenery, which is drawn but never touched.",
        "slope" => "Slanted ground, which leans on whatever is beside it.",
        "start" => "Where the player begins. A level has one, so placing it moves it.",
        name => kinds.get(name).map_or("", Kind::description),
    }
}

/// The icon of a thing that draws nothing.
pub const INVISIBLE_ICON: lucide_icons::Icon = lucide_icons::Icon::Clapperboard;

/// Returns whether `stamp` is usually placed one at a time: it is the start, or an entity.
fn is_single(stamp: &Stamp, kinds: &Kinds) -> bool {
    *stamp == Stamp::START || kinds.get(stamp.kind).is_some_and(|kind| kind.tile().is_none() && !kind.is_table())
}

/// Lists the parameters of `stamp` as they are typed, such as `tag = "blue"`.
pub fn describe_parameters(stamp: &Stamp) -> String {
    let describe = |(name, value): (&String, &Value)| match value {
        Value::Text(text) => format!("{name} {:.40}", one_line(text)),
        Value::Flag(true) => name.clone(),
        other => format!("{name} {other}"),
    };
    stamp.parameters.iter().map(describe).collect::<Vec<String>>().join(", ")
}

/// Gives `stamp` the parameters with which a new thing of its kind is useful: somewhere to go if it can go anywhere, and
/// then the first flag, number or text without which it can't be built.
fn with_starting_parameters(mut stamp: Stamp, kinds: &Kinds) -> Stamp {
    let table = kinds.parameter_table(stamp.kind).unwrap_or_default();
    if let Some(offset) = table.iter().find(|row| row.value_type == ValueType::Offset && row.default.is_none()) {
        stamp = stamp.with(&offset.name, Some(Value::from_pair(STARTING_OFFSET)));
    }
    let variations = table.iter().map(|row| stamp.clone().with(&row.name, Some(row.sample_value())));
    let mut candidates = std::iter::once(stamp.clone()).chain(variations);
    candidates.find(|candidate| sample_level(candidate, &Look::default(), kinds).is_some()).unwrap_or(stamp)
}

/// Builds a level that has only `stamp` in it. Returns `None` if the stamp's parameters aren't enough to build it.
fn sample_level(stamp: &Stamp, look: &Look, kinds: &Kinds) -> Option<Arc<Level>> {
    let name = LevelName::new("sample.txt");
    let files_with = |text: String| Files::from_bundle(Bundle::from_iter([(&name.path, text.into_bytes())]));
    let table = GlyphTable::read(&name, kinds, &mut files_with(SAMPLE_LEVEL.into())).ok()?;
    let mut text = LevelText::parse(SAMPLE_LEVEL, table).ok()?;
    let stamp = if stamp.is_slope() && stamp.parameters.is_empty() { &Stamp::slope(true, false) } else { stamp };
    text.paint([SAMPLE_CELL], stamp).ok()?;
    let mut spec = name.read(kinds, &mut files_with(text.to_string())).ok()?;
    // Spikes point away from what holds them, and the player must be standing to face the right way.
    if ["spikes", "start"].contains(&stamp.kind) {
        spec.terrain.set(SAMPLE_CELL + IVec2::Y, Tile::Solid);
    }
    spec.look = look.clone();
    Level::build(spec, kinds).ok()
}

/// Draws `stamp` as the game would, on a square of `side` pixels. Returns `None` if nothing shows.
fn picture_of(stamp: &Stamp, look: &Look, kinds: &Kinds, side: u32) -> Option<Image> {
    // A flat sky shows small things best.
    let sky = look.palette.sky.mix(look.palette.horizon, 0.3);
    let look = Look {
        palette: crate::rules::Palette { sky, horizon: sky, ..look.palette },
        backdrop: Some(Arc::new(Image::filled(UVec2::ONE, sky))),
        ..look.clone()
    };
    let level = sample_level(stamp, &look, kinds)?;
    let cell = Area::of_cell(SAMPLE_CELL);
    let body = level
        .parts()
        .iter()
        .find(|part| part.thing_index.is_some())
        .map_or(cell, |part| part.entity.body().union(cell));
    let shown = if stamp.kind == "goal" { body.grown(IVec2::Y * cell.size() / 4) } else { body }.rect();
    let scale = side as f32 / (shown.size().max_element() + 4.0);
    let viewport = Viewport { size: Vec2::splat(side as f32), medium: Medium::Pixels };
    let transform =
        ViewTransform { scale: Vec2::splat(scale), offset: viewport.size / 2.0 - shown.centre() * scale, viewport };
    let image = Image::from_picture(&plan_view(&GameState::new(level), transform), UVec2::splat(side), 1.0);
    image.pixels.iter().any(|&pixel| pixel != image.pixels[0]).then_some(image)
}
