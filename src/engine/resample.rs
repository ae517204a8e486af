//! Makes a decal's pixels at another size. What is enlarged keeps its hard pixels. What is reduced or turned takes the
//! mean of all that a pixel covers.

use glam::{DVec2, IVec2, UVec2, Vec4, dvec2};

use super::decal::{Decal, PIXEL_CENTRE};
use super::{Color, Image};

/// Along each side of a pixel.
const MOST_SAMPLES: f64 = 16.0;

/// The part at `corner`, of `size`, of a decal that is shown `whole` pixels large.
pub fn resample(decal: &Decal, whole: IVec2, corner: IVec2, size: UVec2, mirrored: bool) -> Image {
    // The way through the cut that one pixel goes, across and down.
    let steps =
        [0, 1].map(|it| decal.to_cut.matrix2.col(it) * decal.cut.size * decal.copies[it] / f64::from(whole[it]));
    let is_turned = [0, 1].map(|it| decal.to_cut.matrix2.col(it).abs()).iter().any(|way| way.min_element() > 1e-9);
    // For each column and each row, where its samples are along the box, from 0 to 1.
    let [columns, rows] = [0, 1].map(|axis| {
        let covered = steps[axis].length() - 1e-6;
        let count = match covered <= 1.0 {
            _ if is_turned => (2.0 * covered).ceil().clamp(2.0, MOST_SAMPLES / 2.0),
            true => 1.0,
            false => (4.0 * covered).ceil().min(MOST_SAMPLES),
        };
        let samples = |pixel: u32| {
            let first = f64::from(corner[axis]) + f64::from(pixel);
            let places =
                (0..count as u32).map(|it| (first + (f64::from(it) + PIXEL_CENTRE) / count) / f64::from(whole[axis]));
            Vec::from_iter(places.map(|along| if mirrored && axis == 0 { 1.0 - along } else { along }))
        };
        Vec::from_iter((0..size[axis]).map(samples))
    });
    let pixels = if is_turned { turned(decal, &columns, &rows) } else { upright(decal, &columns, &rows) };
    Image { size, pixels }
}

fn turned(decal: &Decal, columns: &[Vec<f64>], rows: &[Vec<f64>]) -> Vec<Color> {
    let pixel = |column: &[f64], row: &[f64]| {
        let points = row.iter().flat_map(|&y| column.iter().map(move |&x| dvec2(x, y)));
        let sum: Vec4 = points.filter_map(|point| decal.color_at(point)).map(premultiplied).sum();
        finished(sum / (column.len() * row.len()) as f32, decal.tint)
    };
    rows.iter().flat_map(|row| columns.iter().map(|column| pixel(column, row))).collect()
}

/// Far faster, as a column reads the same columns of the image in every row.
fn upright(decal: &Decal, columns: &[Vec<f64>], rows: &[Vec<f64>]) -> Vec<Color> {
    let [columns, rows] =
        [(0, columns), (1, rows)].map(|(axis, all)| Vec::from_iter(all.iter().map(|it| taps(decal, axis, it))));
    let (source, is_plain) = (&decal.cut.image.pixels, decal.tint == Vec4::ONE);
    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    for row in &rows {
        pixels.extend(columns.iter().map(|column| match (&column[..], &row[..]) {
            (&[(x, 1.0)], &[(y, 1.0)]) if is_plain => source[x + y],
            _ => {
                let line = |y| column.iter().map(|&(x, share)| premultiplied(source[x + y]) * share).sum::<Vec4>();
                finished(row.iter().map(|&(y, share)| line(y) * share).sum(), decal.tint)
            }
        }));
    }
    pixels
}

/// The lines of the image that `samples` along one side of the box fall on: each one's offset, and its share of them.
fn taps(decal: &Decal, axis: usize, samples: &[f64]) -> Vec<(usize, f32)> {
    let Decal { cut, to_cut, copies, .. } = decal;
    // The axes may be swapped.
    let source = axis ^ to_cut.matrix2.x_axis.abs().max_position();
    let offset = |&along: &f64| {
        let within = to_cut.transform_point2(DVec2::AXES[axis] * (along * copies[axis]).fract())[source];
        let line = cut.corner[source] + within * cut.size[source];
        let is_there = (0.0..1.0).contains(&within) && (0.0..f64::from(cut.image.size[source])).contains(&line);
        is_there.then(|| line as usize * [1, cut.image.size.x as usize][source])
    };
    let offsets = Vec::from_iter(samples.iter().filter_map(offset));
    offsets.chunk_by(|one, next| one == next).map(|run| (run[0], run.len() as f32 / samples.len() as f32)).collect()
}

/// Weighted by its opacity, so that the colour of a clear pixel leaves no fringe.
#[inline]
fn premultiplied(color: Color) -> Vec4 {
    let color = Vec4::from(color.0.map(f32::from));
    color.with_w(1.0) * color.w
}

#[inline]
fn finished(mean: Vec4, tint: Vec4) -> Color {
    let color = (mean / mean.w.max(f32::EPSILON)).with_w(mean.w);
    Color((color * tint + 0.5).to_array().map(|channel| channel as u8))
}
