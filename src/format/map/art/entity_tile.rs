//! Fits the tile of an LDtk entity to the entity's box, in each of LDtk's render modes. Lengths are in pixels.

use glam::{DVec2, dvec2};

use crate::format::map::limits::Quota;
use crate::format::map::model::art::{EntityArt, PixelBox, TileRenderMode};
use crate::rules::Problem;

/// A rectangle of an entity's tile, and where it is drawn.
pub struct TileSlice {
    /// Relative to the tile's top left corner.
    pub source: PixelBox,
    /// Relative to the entity's top left corner.
    pub target: PixelBox,
}

/// One axis of a [`TileSlice`]: a stretch of the tile, and the stretch of the entity that it is drawn over.
struct AxisSlice {
    source_start: f64,
    source_length: f64,
    target_start: f64,
    target_length: f64,
}

impl AxisSlice {
    /// Makes a slice that copies `length` pixels of a tile to an entity, without scaling them.
    fn unscaled(source_start: f64, target_start: f64, length: f64) -> Self {
        Self { source_start, source_length: length, target_start, target_length: length }
    }
}

/// Cuts the picture (the tile) of an LDtk entity into the rectangles to draw, each with its place in the entity's box.
///
/// The entity's render mode is LDtk's setting for how the tile fills that box, such as by stretching or by repeating.
/// Most modes give one slice. Those that repeat the tile give many, which are counted against the `tiles` quota.
pub fn slice_entity_tile(entity: &EntityArt, tiles: &mut Quota) -> Result<Vec<TileSlice>, Problem> {
    let repeated_size = match entity.style.mode {
        TileRenderMode::Repeat => Some(entity.tile.size),
        TileRenderMode::NineSlice => Some(entity.tile.size - (entity.style.near_borders + entity.style.far_borders)),
        _ => None,
    };
    // The slices are counted before they are made, since the part that repeats may be as small as one pixel.
    if let Some(repeated_size) = repeated_size {
        let copies = entity.area.size.max(DVec2::ZERO) / repeated_size.max(DVec2::ONE);
        let with_borders = copies + 2.0;
        tiles.spend(with_borders.element_product() as u64)?;
    }

    let columns = slice_axis(entity, 0);
    let mut slices = Vec::new();
    for y in slice_axis(entity, 1) {
        for x in &columns {
            slices.push(TileSlice {
                source: PixelBox {
                    corner: dvec2(x.source_start, y.source_start),
                    size: dvec2(x.source_length, y.source_length),
                },
                target: PixelBox {
                    corner: dvec2(x.target_start, y.target_start),
                    size: dvec2(x.target_length, y.target_length),
                },
            });
        }
    }
    Ok(slices)
}

/// Fits an LDtk entity's picture (its tile) to the entity's box along one `axis` (0 for x, 1 for y).
///
/// Each slice of the result says which stretch of the tile is drawn over which stretch of the box, in pixels. The
/// entity's render mode chooses between stretching, cropping and repeating.
fn slice_axis(entity: &EntityArt, axis: usize) -> Vec<AxisSlice> {
    let tile_length = entity.tile.size[axis];
    let entity_length = entity.area.size[axis].max(0.0);
    let pivot = entity.pivot[axis];
    let scale_to_fill = entity.area.size / entity.tile.size;
    // Scales the tile by `scale`, and draws `target_length` pixels of the result. Both are aligned at the pivot.
    let scaled = |scale: f64, target_length: f64| {
        let source_length = target_length / scale;
        let source_start = (tile_length - source_length) * pivot;
        let target_start = (entity_length - target_length) * pivot;
        vec![AxisSlice { source_start, source_length, target_start, target_length }]
    };
    match entity.style.mode {
        TileRenderMode::Stretch => scaled(scale_to_fill[axis], entity_length),
        TileRenderMode::Cover => scaled(scale_to_fill.max_element(), entity_length),
        TileRenderMode::FitInside => scaled(scale_to_fill.min_element(), tile_length * scale_to_fill.min_element()),
        TileRenderMode::FullSizeCropped => scaled(1.0, tile_length.min(entity_length)),
        TileRenderMode::FullSizeUncropped => scaled(1.0, tile_length),
        TileRenderMode::Repeat => repeat_middle(tile_length, entity_length, 0.0, 0.0),
        TileRenderMode::NineSlice => {
            repeat_middle(tile_length, entity_length, entity.style.near_borders[axis], entity.style.far_borders[axis])
        }
    }
}

/// Covers `entity_length` pixels with a tile of `tile_length`, along one axis of a nine-slice picture.
///
/// The tile's two borders are drawn once, at the ends, and the part between them is repeated to fill the rest.
fn repeat_middle(tile_length: f64, entity_length: f64, near_border: f64, far_border: f64) -> Vec<AxisSlice> {
    // In a small entity, each border gets at most half of the space.
    let near_length = near_border.min(entity_length / 2.0).max(0.0);
    let far_length = far_border.min(entity_length / 2.0).max(0.0);
    let middle_length = (tile_length - near_border - far_border).max(1.0);
    let middle_end = entity_length - far_length;

    let mut slices = Vec::new();
    for copy in 0.. {
        let start = near_length + f64::from(copy) * middle_length;
        if start >= middle_end {
            break;
        }
        slices.push(AxisSlice::unscaled(near_border, start, middle_length.min(middle_end - start)));
    }
    slices.push(AxisSlice::unscaled(0.0, 0.0, near_length));
    slices.push(AxisSlice::unscaled(tile_length - far_length, middle_end, far_length));
    slices.retain(|slice| slice.target_length > 0.0);
    slices
}
