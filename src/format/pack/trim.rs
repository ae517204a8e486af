//! Removes from a game's images everything that its levels never show, because anyone who has the page can extract
//! them.
//!
//! How it works:
//!
//! 1. Each level drops the sprite sheets that it doesn't use, and the pictures that can't be seen.
//! 2. For each image, every region that is still shown is copied into a blank image of the same size.
//! 3. Each level is changed to use those copies. Levels that shared an image or a tile still share it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{UVec2, uvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Color, Decal, Image, ImageRegion};
use crate::rules::{AnimatedTile, Art, ArtLayer, Level, LevelSpec, Look, PlacedTile, RoomArt, SpriteSheet, TileFrame};

/// Maps the address of a shared value to the value that replaces it.
type Replacements<T> = FxHashMap<*const T, Arc<T>>;

/// Returns the plain data of each level, for an exported web page. Anyone who has the page can extract its images, so
/// whatever the levels never show is removed.
///
/// Unused sprite sheets and invisible pictures are dropped, and every pixel that isn't shown is made transparent.
pub fn trimmed_specs<'a>(levels: impl Iterator<Item = &'a Level>) -> Vec<LevelSpec> {
    let mut specs: Vec<LevelSpec> = levels.map(spec_without_hidden_pictures).collect();
    let mut shown = ShownPixels::default();
    for spec in &specs {
        shown.add_look(&spec.look);
    }
    let new_images = shown.into_replacements();
    let mut new_tiles = Replacements::default();
    // The replacements are found by address, so no old look may be dropped until all the new ones are made.
    let looks: Vec<Look> = specs.iter().map(|spec| replace_images(&spec.look, &new_images, &mut new_tiles)).collect();
    for (spec, look) in specs.iter_mut().zip(looks) {
        spec.look = look;
    }
    specs
}

/// Returns the spec of `level` without the sprite sheets and the pictures that can never appear on the screen.
fn spec_without_hidden_pictures(level: &Level) -> LevelSpec {
    let mut spec = level.spec().clone();
    let terrain = level.terrain();
    let of_parts = level.parts().iter().filter_map(|part| Some(level.sprite_sheet_of(part)?.0.clone()));
    let mut used: BTreeSet<String> = of_parts.collect();
    used.extend(spec.materials.iter().map(|material| material.kind.clone()));
    used.extend(spec.look.terrain_glyphs.iter().flatten().flatten().map(char::to_string));
    used.extend(terrain.rows().flatten().collect::<BTreeSet<_>>().into_iter().map(|tile| tile.name().into()));
    spec.look.sprites.retain(|key, _| used.contains(key));
    let mut art = filter_map_pictures(&spec.look.art, |picture, position| {
        let is_transparent = picture.tile.frames.iter().all(|frame| frame.decal.tint.w <= 0.0);
        let is_outside_room =
            position.is_some_and(|(room, layer)| layer.is_fixed() && !picture.area.overlaps(room.bounds));
        if is_transparent || is_outside_room { None } else { Some(picture.clone()) }
    });
    // If a kind has a sprite sheet, that is drawn instead of the tiles that the map gives its entities.
    for (entity, pictures) in &mut art.entity_sprites {
        if spec.look.sprites.contains_key(&entity.kind) {
            *pictures = Arc::new([]);
        }
    }
    spec.look.art = Arc::new(art);
    spec
}

/// Copies `art`, with each picture replaced by what `change` returns for it, or left out if that is `None`.
///
/// `change` is also given the picture's room and layer. A picture that belongs to an entity has neither.
fn filter_map_pictures(
    art: &Art,
    mut change: impl FnMut(&PlacedTile, Option<(&RoomArt, &ArtLayer)>) -> Option<PlacedTile>,
) -> Art {
    let mut changed = Art { unpainted_terrain: art.unpainted_terrain.clone(), ..Art::default() };
    for room in &art.rooms {
        let mut layers = Vec::new();
        for layer in &room.layers {
            let pictures = layer.pictures().iter().filter_map(|picture| change(picture, Some((room, layer))));
            layers.push(layer.with_pictures(pictures.collect()));
        }
        changed.rooms.push(RoomArt { layers, ..*room });
    }
    for (entity, pictures) in &art.entity_sprites {
        let pictures = pictures.iter().filter_map(|picture| change(picture, None)).collect();
        changed.entity_sprites.insert(entity.clone(), pictures);
    }
    changed
}

/// Copies `look`, a level's colours and images, with each image replaced by its entry in `new_images`.
///
/// A tile that shows an image has to be rebuilt. `new_tiles` remembers the rebuilt tiles, so that a tile which was
/// shared is still shared. Both maps are keyed by the address of the old value.
fn replace_images(look: &Look, new_images: &Replacements<Image>, new_tiles: &mut Replacements<AnimatedTile>) -> Look {
    let new_image = |image: &Arc<Image>| new_images[&Arc::as_ptr(image)].clone();
    let new_frame = |TileFrame { decal, end_ms }: &TileFrame| {
        let region = ImageRegion { image: new_image(&decal.region.image), ..decal.region };
        TileFrame { decal: Arc::new(Decal { region, ..**decal }), end_ms: *end_ms }
    };
    let art = filter_map_pictures(&look.art, |picture, _| {
        let rebuild = || Arc::new(AnimatedTile { frames: picture.tile.frames.iter().map(new_frame).collect() });
        let tile = new_tiles.entry(Arc::as_ptr(&picture.tile)).or_insert_with(rebuild).clone();
        Some(PlacedTile { tile, area: picture.area })
    });
    let mut look = Look { art: Arc::new(art), backdrop: look.backdrop.as_ref().map(new_image), ..look.clone() };
    for sheet in look.sprites.values_mut() {
        sheet.image = new_image(&sheet.image);
    }
    look
}

/// Collects, for each distinct image, a copy that has only the pixels that are shown.
#[derive(Default)]
struct ShownPixels {
    images: Vec<TrimmedImage>,
    /// The index in `images` for each address. Several addresses share one if levels have each read an equal image.
    index_by_address: FxHashMap<*const Image, usize>,
    /// The image's index and the corners of each region that has been copied. Most regions are shown many times.
    copied_regions: FxHashSet<(usize, UVec2, UVec2)>,
}

struct TrimmedImage {
    original: Arc<Image>,
    /// Transparent, except in the regions that are shown.
    copy: Image,
}

impl ShownPixels {
    /// Marks as shown the pixels that a level with this `look` can draw: its whole backdrop, the frames that its
    /// sprites use, and the tiles of its map's art. Only pixels that are marked go into an exported page.
    fn add_look(&mut self, look: &Look) {
        if let Some(backdrop) = &look.backdrop {
            self.add_region(backdrop, UVec2::ZERO, backdrop.size);
        }
        for sheet in look.sprites.values() {
            self.add_sprite_sheet(sheet);
        }
        for layer in look.art.rooms.iter().flat_map(|room| &room.layers) {
            self.add_pictures(layer.pictures());
        }
        for pictures in look.art.entity_sprites.values() {
            self.add_pictures(pictures);
        }
    }

    /// Marks as shown the region of an image that each frame of each of the `pictures` is cut from.
    fn add_pictures(&mut self, pictures: &[PlacedTile]) {
        for frame in pictures.iter().flat_map(|picture| &picture.tile.frames) {
            let ImageRegion { image, corner, size } = &frame.decal.region;
            // The size may be negative, and the corners may be fractions of a pixel.
            let opposite_corner = corner + size;
            let min = corner.min(opposite_corner).floor().as_uvec2();
            let max = corner.max(opposite_corner).ceil().as_uvec2();
            self.add_region(image, min, max);
        }
    }

    /// Marks as shown the frames of `sheet` that any of its animations use.
    fn add_sprite_sheet(&mut self, sheet: &SpriteSheet) {
        // `sheet.frame` is the size of one frame in pixels, so this is the number of columns and rows of frames.
        let frame_counts = sheet.image.size / sheet.frame;
        // With no list of default frames, every frame is used.
        if sheet.frames.is_empty() {
            self.add_region(&sheet.image, UVec2::ZERO, frame_counts * sheet.frame);
        }
        for frame in sheet.frames.iter().chain(sheet.modes.values().flatten()) {
            let corner = uvec2(frame % frame_counts.x, frame / frame_counts.x) * sheet.frame;
            self.add_region(&sheet.image, corner, corner + sheet.frame);
        }
    }

    /// Copies the pixels of `image` from `min` up to but not including `max` into the image's trimmed copy. That copy
    /// starts blank, and ends up with only the pixels that some level shows.
    fn add_region(&mut self, image: &Arc<Image>, min: UVec2, max: UVec2) {
        let index = self.index_of(image);
        if !self.copied_regions.insert((index, min, max)) {
            return;
        }
        let copy = &mut self.images[index].copy;
        let max = max.min(image.size);
        for row in min.y..max.y {
            for column in min.x..max.x {
                let offset = row as usize * image.size.x as usize + column as usize;
                // A transparent pixel isn't copied, because an eraser often leaves the old colour in it.
                if let Some(&color @ Color([.., alpha])) = image.pixels.get(offset)
                    && alpha > 0
                {
                    copy.pixels[offset] = color;
                }
            }
        }
    }

    /// Returns the index in `images` of the image that equals `image`. If there is none yet, adds it with a blank copy.
    fn index_of(&mut self, image: &Arc<Image>) -> usize {
        if let Some(&index) = self.index_by_address.get(&Arc::as_ptr(image)) {
            return index;
        }
        let index = self.images.iter().position(|known| known.original == *image).unwrap_or(self.images.len());
        if index == self.images.len() {
            let blank = Image { size: image.size, pixels: vec![Color::default(); image.pixels.len()] };
            self.images.push(TrimmedImage { original: image.clone(), copy: blank });
        }
        self.index_by_address.insert(Arc::as_ptr(image), index);
        index
    }

    /// Returns the trimmed copy of each image, by the address of the original.
    fn into_replacements(self) -> Replacements<Image> {
        let copies: Vec<Arc<Image>> = self.images.into_iter().map(|image| Arc::new(image.copy)).collect();
        self.index_by_address.into_iter().map(|(address, index)| (address, copies[index].clone())).collect()
    }
}
