//! Decodes the first frame of an Aseprite file. LDtk accepts these files as images.
//!
//! A *cel* is the pixels of one layer in one frame. Only the parser of the `aseprite_loader` crate is used. Its own
//! renderer shows hidden groups, and panics on a damaged cel, so the layers are flattened here.

use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode as AsepriteBlendMode;
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::palette::create_palette;
use aseprite_loader::binary::raw_frame::RawFrame;
use flate2::read::ZlibDecoder;
use glam::{IVec2, UVec2, Vec4, ivec2, uvec2};

use super::blend::{BlendMode, blend_pixel};
use super::{AsepriteFault, ImageError, SizeCheck, image_from_samples};
use crate::engine::{Color, Image};

/// The flag of a reference layer, which is only for tracing over. The crate's own constant wrongly has other bits too.
const REFERENCE_LAYER_FLAG: u16 = 0x40;
/// The header's flag that says that each layer's opacity is valid.
const LAYERS_HAVE_OPACITY_FLAG: u32 = 1;
/// The header's flag that says that each group is flattened first, and then drawn with its own opacity and blend mode.
const GROUPS_ARE_FLATTENED_FLAG: u32 = 2;
const MAX_CELS: usize = 1_000;
const MAX_GROUP_DEPTH: u16 = 32;
const FRAME_HEADER_BYTES: usize = 16;
const LAYER_AND_CEL_CHUNK_TYPES: [u16; 2] = [0x2004, 0x2005];
const PALETTE_CHUNK_TYPES: [u16; 3] = [0x0004, 0x0011, 0x2019];

/// Flattens the visible layers of the first frame of an Aseprite file into one image.
///
/// `check_size` is given the size of the image and then of each layer, and can refuse any of them.
pub fn decode(bytes: &[u8], check_size: SizeCheck) -> Result<Image, ImageError> {
    let (frames, header) = parse_header(bytes).map_err(|_| ImageError::Aseprite(AsepriteFault::BadHeader))?;
    let size = uvec2(header.width.into(), header.height.into());
    check_size(size)?;
    let frame = parse_first_frame(frames, &header).ok_or(ImageError::Aseprite(AsepriteFault::BadFirstFrame))?;
    let layers = collect_layers(&frame).map_err(ImageError::Aseprite)?;
    LayerFlattener { header: &header, size, palette: read_palette(&header, &frame), check_size }.flatten(&layers)
}

/// A layer or a group, with its cel in the first frame if it has one.
struct AsepriteLayer<'a> {
    chunk: &'a LayerChunk<'a>,
    cel: Option<&'a CelChunk<'a>>,
}

/// A visible layer, or a visible group that is to be flattened and drawn as one.
struct VisibleLayer<'a> {
    /// The position from back to front, after the cel's z-index has moved it.
    order: i64,
    z_index: i16,
    layer: &'a AsepriteLayer<'a>,
    /// For a group, all the layers inside it.
    children: &'a [AsepriteLayer<'a>],
}

/// Lists the layers and groups of an Aseprite `frame` in the file's order, each with its cel, which is Aseprite's word
/// for one layer's pixels in one frame. Fails if there are too many cels, or the groups are nested too deeply.
fn collect_layers<'a>(frame: &'a RawFrame<'a>) -> Result<Vec<AsepriteLayer<'a>>, AsepriteFault> {
    if frame.cels().count() > MAX_CELS {
        return Err(AsepriteFault::TooManyLayers);
    }
    let mut layers = Vec::new();
    for chunk in &frame.chunks {
        if let Chunk::Layer(chunk) = chunk {
            if chunk.child_level > MAX_GROUP_DEPTH {
                return Err(AsepriteFault::GroupsTooDeep { limit: MAX_GROUP_DEPTH });
            }
            layers.push(AsepriteLayer { chunk, cel: None });
        }
    }
    for cel in frame.cels() {
        if let Some(layer) = layers.get_mut(usize::from(cel.layer_index)) {
            layer.cel = Some(cel);
        }
    }
    Ok(layers)
}

/// Flattens the layers of one Aseprite file.
struct LayerFlattener<'a> {
    header: &'a Header,
    size: UVec2,
    palette: [Color; 256],
    check_size: SizeCheck<'a>,
}

impl LayerFlattener<'_> {
    /// Paints the visible ones of an Aseprite file's `layers` on a transparent image, from back to front.
    ///
    /// `layers` are in the file's order, in which each group is followed by the layers inside it.
    fn flatten(&mut self, layers: &[AsepriteLayer]) -> Result<Image, ImageError> {
        let layers_have_opacity = self.header.flags & LAYERS_HAVE_OPACITY_FLAG != 0;
        let mut canvas = Image::filled(self.size, Color::TRANSPARENT);
        for VisibleLayer { layer, children, .. } in self.visible_layers(layers) {
            let opacity = if layers_have_opacity { opacity_fraction(layer.chunk.opacity) } else { 1.0 };
            let mode = convert_blend_mode(layer.chunk.blend_mode);
            // A group is flattened into an image of its own first. That image counts toward the size limits too.
            if !children.is_empty() {
                (self.check_size)(self.size)?;
                paint_over(&mut canvas, &self.flatten(children)?, IVec2::ZERO, opacity, mode);
                continue;
            }
            let Some(cel) = layer.cel else { continue };
            let corner = ivec2(cel.x.into(), cel.y.into());
            if layer.chunk.flags.contains(LayerFlags::BACKGROUND) {
                // The Background layer is always opaque, even where it uses the transparent index.
                paint_over(&mut canvas, &self.decode_cel(cel, None)?, corner, 1.0, BlendMode::Normal);
            } else {
                let image = self.decode_cel(cel, Some(self.header.transparent_index))?;
                paint_over(&mut canvas, &image, corner, opacity * opacity_fraction(cel.opacity), mode);
            }
        }
        Ok(canvas)
    }

    /// Returns the visible ones of an Aseprite file's `layers`, from back to front.
    ///
    /// If the file's groups are flattened, a visible group is one item that holds its layers. Otherwise its layers are
    /// items themselves. A hidden group hides everything inside it.
    fn visible_layers<'a>(&self, layers: &'a [AsepriteLayer<'a>]) -> Vec<VisibleLayer<'a>> {
        let groups_are_flattened = self.header.flags & GROUPS_ARE_FLATTENED_FLAG != 0;
        let mut visible = Vec::new();
        let mut rest = layers;
        // A cel's z-index moves it past that many layers, hidden ones included, so those are counted too.
        let mut position = 0;
        while let Some((layer, later_layers)) = rest.split_first() {
            rest = later_layers;
            position += 1;
            let is_group = layer.chunk.layer_type == LayerType::Group;
            let is_child = |other: &&AsepriteLayer| is_group && other.chunk.child_level > layer.chunk.child_level;
            let (children, after_children) = rest.split_at(rest.iter().take_while(is_child).count());
            let flags = &layer.chunk.flags;
            let is_visible = flags.contains(LayerFlags::VISIBLE) && flags.bits() & REFERENCE_LAYER_FLAG == 0;

            if is_visible && (groups_are_flattened || !is_group) {
                let z_index = layer.cel.map_or(0, |cel| cel.z_index);
                visible.push(VisibleLayer { order: position + i64::from(z_index), z_index, layer, children });
            }
            // A group's layers are skipped if its own item already holds them, or if it is hidden.
            if groups_are_flattened {
                rest = after_children;
            } else if !is_visible {
                rest = after_children;
                position += children.len() as i64;
            }
        }
        visible.sort_by_key(|layer| (layer.order, layer.z_index));
        visible
    }

    /// Decodes the pixels of one Aseprite cel, which is one layer in one frame. In a file with a palette, pixels of
    /// `transparent_index` become transparent.
    fn decode_cel(&mut self, cel: &CelChunk, transparent_index: Option<u8>) -> Result<Image, ImageError> {
        let CelContent::Image(image) = &cel.content else {
            return Err(ImageError::Aseprite(AsepriteFault::HasTilemap));
        };
        let size = uvec2(image.width.into(), image.height.into());
        (self.check_size)(size)?;
        let bytes_per_pixel =
            self.header.color_depth.pixel_size().ok_or(ImageError::Aseprite(AsepriteFault::UnknownColorDepth))?;
        let mut samples = vec![0; size.element_product() as usize * bytes_per_pixel];
        let mut reader: Box<dyn Read> =
            if image.compressed { Box::new(ZlibDecoder::new(image.data)) } else { Box::new(image.data) };
        reader.read_exact(&mut samples).map_err(ImageError::damaged)?;
        if bytes_per_pixel > 1 {
            return Ok(image_from_samples(size, &samples, bytes_per_pixel));
        }
        // With one byte to a pixel, each byte is an index into the palette instead of a colour.
        let color = |&index: &u8| {
            if Some(index) == transparent_index { Color::TRANSPARENT } else { self.palette[usize::from(index)] }
        };
        Ok(Image { size, pixels: samples.iter().map(color).collect() })
    }
}

/// Converts an opacity from a byte to a fraction between 0 and 1.
fn opacity_fraction(opacity: u8) -> f32 {
    f32::from(opacity) / 255.0
}

/// Paints `image` over `canvas` with its top left at `corner`, at an `opacity` from 0 to 1 and in a blend `mode`.
fn paint_over(canvas: &mut Image, image: &Image, corner: IVec2, opacity: f32, mode: BlendMode) {
    // With no tint, `blend_pixel` can just copy an opaque pixel.
    let tint = (opacity != 1.0).then(|| Vec4::ONE.with_w(opacity));
    let min = corner.max(IVec2::ZERO);
    let max = (corner + image.size.as_ivec2()).min(canvas.size.as_ivec2());
    for y in min.y..max.y {
        for x in min.x..max.x {
            let point = ivec2(x, y);
            let index = canvas.index(point.as_uvec2());
            blend_pixel(&mut canvas.pixels[index], image.get((point - corner).as_uvec2()), tint, mode);
        }
    }
}

/// Parses the layers, cels and palette of the first frame in `frames`, which is an Aseprite file after its header.
///
/// Other chunks are skipped, since the parser can panic on user data, and refuses a large palette even where none is
/// needed. Returns `None` if the frame is damaged.
fn parse_first_frame<'a>(frames: &'a [u8], header: &Header) -> Option<RawFrame<'a>> {
    let needs_palette = header.color_depth == ColorDepth::Indexed;
    let (first_frame, _) = split_length_prefixed(frames)?;
    let mut rest = first_frame.get(FRAME_HEADER_BYTES..)?;
    let mut chunks = Vec::new();
    while !rest.is_empty() {
        let (chunk_bytes, later_chunks) = split_length_prefixed(rest)?;
        // The chunk's type follows its four bytes of length.
        let chunk_type = u16::from_le_bytes(*chunk_bytes.get(4..)?.first_chunk()?);
        if LAYER_AND_CEL_CHUNK_TYPES.contains(&chunk_type)
            || (needs_palette && PALETTE_CHUNK_TYPES.contains(&chunk_type))
        {
            let (_, chunk) = parse_chunk(chunk_bytes).ok()?;
            chunks.push(chunk);
        }
        rest = later_chunks;
    }
    Some(RawFrame { duration: 0, chunks })
}

/// Splits `bytes` after its first record, which begins with its own total length as a little-endian `u32`.
///
/// Returns `None` if there are too few bytes.
fn split_length_prefixed(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.split_at_checked(length as usize)
}

/// Returns the palette of an Aseprite `frame`. The transparent index keeps its colour, since a Background layer shows
/// it.
fn read_palette(header: &Header, frame: &RawFrame) -> [Color; 256] {
    // The crate always blanks the entry at the transparent index. So the palette is read twice, with different indices.
    let read_with_blank_at = |transparent_index| {
        create_palette(&Header { transparent_index, ..*header }, std::slice::from_ref(frame)).unwrap_or_default().colors
    };
    let mut colors = read_with_blank_at(0);
    colors[0] = read_with_blank_at(1)[0];
    // In the oldest type of palette chunk, channels run from 0 to 63.
    let has_six_bits = !frame.chunks.iter().any(|chunk| matches!(chunk, Chunk::Palette(_) | Chunk::Palette0004(_)));
    let to_eight_bits = |channel: u8| if has_six_bits { channel << 2 | channel >> 4 } else { channel };
    colors.map(|color| {
        Color([to_eight_bits(color.red), to_eight_bits(color.green), to_eight_bits(color.blue), color.alpha])
    })
}

/// Converts one of Aseprite's blend modes to boxhop's. Hue, Saturation, Color and Luminosity become `Normal`.
fn convert_blend_mode(mode: AsepriteBlendMode) -> BlendMode {
    match mode {
        AsepriteBlendMode::Addition => BlendMode::Add,
        AsepriteBlendMode::Multiply => BlendMode::Multiply,
        AsepriteBlendMode::Screen => BlendMode::Screen,
        AsepriteBlendMode::Overlay => BlendMode::Overlay,
        AsepriteBlendMode::Darken => BlendMode::Darken,
        AsepriteBlendMode::Lighten => BlendMode::Lighten,
        AsepriteBlendMode::ColorDodge => BlendMode::ColorDodge,
        AsepriteBlendMode::ColorBurn => BlendMode::ColorBurn,
        AsepriteBlendMode::HardLight => BlendMode::HardLight,
        AsepriteBlendMode::SoftLight => BlendMode::SoftLight,
        AsepriteBlendMode::Difference => BlendMode::Difference,
        AsepriteBlendMode::Exclusion => BlendMode::Exclusion,
        AsepriteBlendMode::Subtract => BlendMode::Subtract,
        AsepriteBlendMode::Divide => BlendMode::Divide,
        _ => BlendMode::Normal,
    }
}
