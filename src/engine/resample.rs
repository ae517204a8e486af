//! Resamples a decal to the size at which it is shown.
//!
//! An enlarged decal keeps its hard pixels: each output pixel takes one sample. A reduced or rotated decal is smoothed:
//! each output pixel is the mean of a grid of samples.

use glam::{DVec2, IVec2, UVec2, Vec4, dvec2};

use super::decal::{Decal, PIXEL_CENTRE};
use super::{Color, Image};

/// The most samples along one side of an output pixel. A rotated decal, whose samples cost more, gets half as many.
const MAX_SAMPLES: f64 = 16.0;

/// The samples that one output column or row takes, as positions from 0 to 1 across the decal's box.
type SamplePositions = Vec<f64>;

/// A column or a row of the source image that contributes to an output pixel.
#[derive(Clone, Copy)]
struct Tap {
    /// What the column or row adds to an index into the image's pixels.
    offset: usize,
    /// The fraction of the output pixel's samples that fall on it.
    weight: f32,
}

/// Scales `decal`, a piece of an image such as a map tile, to `decal_size` pixels, and returns the part of the result
/// that is at `corner` and of `size`.
///
/// If `mirrored` is set, left and right are swapped before the part is cut out.
pub fn resample(decal: &Decal, decal_size: IVec2, corner: IVec2, size: UVec2, mirrored: bool) -> Image {
    let is_rotated = is_rotated_off_axis(decal);
    let positions_along = |axis: usize| {
        let sample_count = samples_per_pixel(decal, axis, decal_size[axis], is_rotated);
        sample_positions(corner[axis], size[axis], decal_size[axis], sample_count)
    };
    let mut columns = positions_along(0);
    let rows = positions_along(1);
    if mirrored {
        for position in columns.iter_mut().flatten() {
            *position = 1.0 - *position;
        }
    }
    let pixels =
        if is_rotated { resample_rotated(decal, &columns, &rows) } else { resample_upright(decal, &columns, &rows) };
    Image { size, pixels }
}

/// Returns whether `decal` is rotated by an angle that isn't a multiple of 90 degrees.
fn is_rotated_off_axis(decal: &Decal) -> bool {
    let is_slanted = |axis: DVec2| axis.abs().min_element() > 1e-9;
    is_slanted(decal.box_to_region.matrix2.x_axis) || is_slanted(decal.box_to_region.matrix2.y_axis)
}

/// Chooses how many colour samples to average for each output pixel along `axis` (0 for x, 1 for y).
///
/// `decal` is the piece of an image that is being scaled, and is shown `decal_length` pixels long on that axis. The
/// more source pixels an output pixel covers, the more samples it takes.
fn samples_per_pixel(decal: &Decal, axis: usize, decal_length: i32, is_rotated: bool) -> f64 {
    let source_step =
        decal.box_to_region.matrix2.col(axis) * decal.region.size * decal.copies[axis] / f64::from(decal_length);
    // The small margin keeps rounding from making a decal at its natural size count as reduced.
    let source_pixels_covered = source_step.length() - 1e-6;
    if is_rotated {
        // Slanted edges need smoothing at any size, but these samples cost more, so there are half as many.
        (2.0 * source_pixels_covered).ceil().clamp(2.0, MAX_SAMPLES / 2.0)
    } else if source_pixels_covered <= 1.0 {
        // An enlarged image keeps its hard pixel edges.
        1.0
    } else {
        (4.0 * source_pixels_covered).ceil().min(MAX_SAMPLES)
    }
}

/// Spreads `sample_count` samples evenly over each of `pixel_count` output pixels in a line, starting at `first_pixel`.
///
/// Each position is returned as a fraction of `decal_length`, the length of the whole line in pixels.
fn sample_positions(first_pixel: i32, pixel_count: u32, decal_length: i32, sample_count: f64) -> Vec<SamplePositions> {
    let positions_in = |pixel: u32| {
        let pixel_start = f64::from(first_pixel) + f64::from(pixel);
        let position =
            |sample: u32| (pixel_start + (f64::from(sample) + PIXEL_CENTRE) / sample_count) / f64::from(decal_length);
        (0..sample_count as u32).map(position).collect()
    };
    (0..pixel_count).map(positions_in).collect()
}

/// Computes the output pixels of a decal at any angle, by averaging the decal's colour at every sample in each pixel.
///
/// A decal is a piece of an image that fills a box. `columns` and `rows` hold the sample positions of each output
/// column and row, from 0 to 1 across that box.
fn resample_rotated(decal: &Decal, columns: &[SamplePositions], rows: &[SamplePositions]) -> Vec<Color> {
    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    for row in rows {
        for column in columns {
            let mut sum = Vec4::ZERO;
            for &y in row {
                for &x in column {
                    if let Some(color) = decal.color_at(dvec2(x, y)) {
                        sum += premultiply(color);
                    }
                }
            }
            let mean = sum / (column.len() * row.len()) as f32;
            pixels.push(unpremultiply_and_tint(mean, decal.tint));
        }
    }
    pixels
}

/// Computes the output pixels of a decal (a piece of an image) whose edges are parallel to the screen's.
///
/// This is much faster than sampling each pixel separately, because an output column reads the same source columns in
/// every row. Those are worked out once, and so are the source rows of each output row.
fn resample_upright(decal: &Decal, columns: &[SamplePositions], rows: &[SamplePositions]) -> Vec<Color> {
    let column_taps: Vec<Vec<Tap>> = columns.iter().map(|positions| find_taps(decal, 0, positions)).collect();
    let row_taps: Vec<Vec<Tap>> = rows.iter().map(|positions| find_taps(decal, 1, positions)).collect();
    let source = &decal.region.image.pixels;
    let is_untinted = decal.tint == Vec4::ONE;

    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    for row in &row_taps {
        pixels.extend(column_taps.iter().map(|column| match (&column[..], &row[..]) {
            // The pixel shows exactly one source pixel, so it can be copied.
            ([x], [y]) if x.weight == 1.0 && y.weight == 1.0 && is_untinted => source[x.offset + y.offset],
            _ => unpremultiply_and_tint(weighted_mean(source, column, row), decal.tint),
        }));
    }
    pixels
}

/// Averages the `source` pixels where the given columns and rows cross, to make one pixel of a scaled image.
///
/// Each `Tap` is one column or row of the source, with its weight. The result's colour is premultiplied by its alpha.
#[inline]
fn weighted_mean(source: &[Color], columns: &[Tap], rows: &[Tap]) -> Vec4 {
    let mut mean = Vec4::ZERO;
    for row in rows {
        let mut row_mean = Vec4::ZERO;
        for column in columns {
            row_mean += premultiply(source[column.offset + row.offset]) * column.weight;
        }
        mean += row_mean * row.weight;
    }
    mean
}

/// Finds which columns or rows of a source image make up one column or row of its scaled copy.
///
/// Each `Tap` that is returned is one source column or row, with the share of the samples that fall on it. The sample
/// `positions` run from 0 to 1 along `axis` (0 for x, 1 for y) of the box that `decal` fills. The decal's edges must be
/// parallel to the box's. Samples outside the image are transparent, so they get no tap.
fn find_taps(decal: &Decal, axis: usize, positions: &[f64]) -> Vec<Tap> {
    let Decal { region, box_to_region, copies, .. } = decal;
    // A quarter turn or a diagonal flip makes the box's x axis run along the image's y axis.
    let are_axes_swapped = box_to_region.matrix2.x_axis.abs().max_position() == 1;
    let source_axis = if are_axes_swapped { 1 - axis } else { axis };
    let stride = if source_axis == 0 { 1 } else { region.image.size.x as usize };
    let image_length = f64::from(region.image.size[source_axis]);

    let mut offsets = Vec::new();
    for position in positions {
        let point_in_copy = DVec2::AXES[axis] * (position * copies[axis]).fract();
        let position_in_region = box_to_region.transform_point2(point_in_copy)[source_axis];
        let line = region.corner[source_axis] + position_in_region * region.size[source_axis];
        if (0.0..1.0).contains(&position_in_region) && (0.0..image_length).contains(&line) {
            offsets.push(line as usize * stride);
        }
    }
    let runs_on_one_line = offsets.chunk_by(|one, next| one == next);
    runs_on_one_line.map(|run| Tap { offset: run[0], weight: run.len() as f32 / positions.len() as f32 }).collect()
}

/// Multiplies a colour's red, green and blue by its alpha, so that transparent pixels add no colour to a mean.
#[inline]
fn premultiply(color: Color) -> Vec4 {
    let channels = Vec4::from(color.0.map(f32::from));
    channels.with_w(1.0) * channels.w
}

/// Turns a premultiplied colour back into an ordinary one, multiplies it by `tint`, and rounds it to bytes.
#[inline]
fn unpremultiply_and_tint(premultiplied: Vec4, tint: Vec4) -> Color {
    let alpha = premultiplied.w;
    let channels = (premultiplied / alpha.max(f32::EPSILON)).with_w(alpha);
    Color((channels * tint + 0.5).to_array().map(|channel| channel as u8))
}
