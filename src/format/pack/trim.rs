//! Takes out of a game's images whatever its levels never show, since anyone who has the page can extract them.

use std::sync::Arc;

use glam::{DVec2, UVec2, uvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Color, Decal, Image, ImageRegion};
use crate::rules::{AnimatedTile, Art, ArtLayer, Level, LevelSpec, Look, PlacedTile, RoomArt, SpriteSheet, TileFrame};

/// The spec of each level, with no unused sprite sheet, no invisible picture, and every pixel that isn't shown cleared.
pub fn trimmed_specs<'a>(levels: impl Iterator<Item = &'a Level>) -> Vec<LevelSpec> {
    let mut specs: Vec<LevelSpec> = levels.map(without_hidden_pictures).collect();
    let mut images = ShownImages::default();
    for spec in &specs {
        images.add_look(&spec.look);
    }
    let images = images.finish();
    let mut motifs = FxHashMap::default();
    // The maps are keyed by address, so the old looks must live until the end.
    let looks: Vec<Look> = specs.iter().map(|spec| with_images(&spec.look, &images, &mut motifs)).collect();
    for (spec, look) in specs.iter_mut().zip(looks) {
        spec.look = look;
    }
    specs
}

fn without_hidden_pictures(level: &Level) -> LevelSpec {
    let mut spec = level.spec().clone();
    spec.look.sprites.retain(|kind, _| level.parts().iter().any(|part| part.kind == kind));
    let mut art = map_pictures(&spec.look.art, |picture, layer| {
        let is_transparent = picture.tile.frames.iter().all(|frame| frame.decal.tint.w <= 0.0);
        let is_off_the_map =
            layer.is_some_and(|(panel, layer)| layer.is_fixed() && !picture.area.overlaps(panel.bounds));
        (!is_transparent && !is_off_the_map).then(|| picture.clone())
    });
    // A kind's sprite sheet is drawn in place of its tiles.
    for (entity, pictures) in &mut art.entity_sprites {
        if spec.look.sprites.contains_key(&entity.kind) {
            *pictures = Arc::new([]);
        }
    }
    spec.look.art = Arc::new(art);
    spec
}

/// `art` with each picture changed or left out. `change` is told the picture's layer, unless it goes with a thing.
fn map_pictures(
    art: &Art,
    mut change: impl FnMut(&PlacedTile, Option<(&RoomArt, &ArtLayer)>) -> Option<PlacedTile>,
) -> Art {
    let mut changed = Art { unpainted_terrain: art.unpainted_terrain.clone(), ..Art::default() };
    for panel in &art.rooms {
        let layers = panel.layers.iter().map(|layer| {
            layer.with_pictures(
                layer.pictures().iter().filter_map(|picture| change(picture, Some((panel, layer)))).collect(),
            )
        });
        changed.rooms.push(RoomArt { layers: layers.collect(), ..*panel });
    }
    for (wearer, pictures) in &art.entity_sprites {
        changed
            .entity_sprites
            .insert(wearer.clone(), pictures.iter().filter_map(|picture| change(picture, None)).collect());
    }
    changed
}

/// What replaces each of some shared values, by its address.
type Replacements<T> = FxHashMap<*const T, Arc<T>>;

fn with_images(look: &Look, images: &Replacements<Image>, motifs: &mut Replacements<AnimatedTile>) -> Look {
    let replaced = |image: &Arc<Image>| images[&Arc::as_ptr(image)].clone();
    let new_frame = |TileFrame { decal, end_ms }: &TileFrame| {
        let region = ImageRegion { image: replaced(&decal.region.image), ..decal.region };
        TileFrame { decal: Arc::new(Decal { region, ..**decal }), end_ms: *end_ms }
    };
    let art = map_pictures(&look.art, |picture, _| {
        let new_motif = || Arc::new(AnimatedTile { frames: picture.tile.frames.iter().map(new_frame).collect() });
        let motif = motifs.entry(Arc::as_ptr(&picture.tile)).or_insert_with(new_motif).clone();
        Some(PlacedTile { tile: motif, area: picture.area })
    });
    let mut look = Look { art: Arc::new(art), backdrop: look.backdrop.as_ref().map(replaced), ..look.clone() };
    for sheet in look.sprites.values_mut() {
        sheet.image = replaced(&sheet.image);
    }
    look
}

/// For each distinct image, a copy that holds only the pixels that are shown.
#[derive(Default)]
struct ShownImages {
    /// Each original with its copy.
    images: Vec<(Arc<Image>, Image)>,
    /// Indexes in `images`. Levels may each have read their own equal image.
    by_address: FxHashMap<*const Image, usize>,
    /// The boxes that have been copied, each with its image's index. Most are shown many times.
    copied: FxHashSet<(usize, UVec2, UVec2)>,
}

impl ShownImages {
    fn add_look(&mut self, look: &Look) {
        if let Some(image) = &look.backdrop {
            self.add_box(image, UVec2::ZERO, image.size);
        }
        for sheet in look.sprites.values() {
            self.add_sheet(sheet);
        }
        let layers = look.art.rooms.iter().flat_map(|panel| &panel.layers).map(ArtLayer::pictures);
        for picture in layers.chain(look.art.entity_sprites.values().map(|pictures| &pictures[..])).flatten() {
            for ImageRegion { image, corner, size } in picture.tile.frames.iter().map(|frame| &frame.decal.region) {
                let [one, other]: [DVec2; 2] = [*corner, corner + size];
                self.add_box(image, one.min(other).floor().as_uvec2(), one.max(other).ceil().as_uvec2());
            }
        }
    }

    fn add_sheet(&mut self, sheet: &SpriteSheet) {
        let grid = sheet.image.size / sheet.frame;
        if sheet.frames.is_empty() {
            self.add_box(&sheet.image, UVec2::ZERO, grid * sheet.frame);
        }
        for frame in sheet.frames.iter().chain(sheet.modes.values().flatten()) {
            let corner = uvec2(frame % grid.x, frame / grid.x) * sheet.frame;
            self.add_box(&sheet.image, corner, corner + sheet.frame);
        }
    }

    fn add_box(&mut self, image: &Arc<Image>, min: UVec2, max: UVec2) {
        let index = *self.by_address.entry(Arc::as_ptr(image)).or_insert_with(|| {
            self.images.iter().position(|(known, _)| known == image).unwrap_or_else(|| {
                let blank = Image { size: image.size, pixels: vec![Color::default(); image.pixels.len()] };
                self.images.push((image.clone(), blank));
                self.images.len() - 1
            })
        });
        if !self.copied.insert((index, min, max)) {
            return;
        }
        let max = max.min(image.size);
        for row in min.y..max.y {
            for column in min.x..max.x {
                let at = row as usize * image.size.x as usize + column as usize;
                // An eraser often leaves the colour under a pixel that it makes transparent.
                if let Some(&color) = image.pixels.get(at).filter(|color| color.0[3] > 0) {
                    self.images[index].1.pixels[at] = color;
                }
            }
        }
    }

    fn finish(self) -> Replacements<Image> {
        let copies: Vec<Arc<Image>> = self.images.into_iter().map(|(_, copy)| Arc::new(copy)).collect();
        self.by_address.into_iter().map(|(address, index)| (address, copies[index].clone())).collect()
    }
}
