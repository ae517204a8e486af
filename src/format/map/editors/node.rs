//! One interface for walking both XML and JSON, so that Tiled's two syntaxes can share a reader.
//!
//! A *field* of a node is an XML attribute, an XML child element, or a field of a JSON object. Every node knows its
//! position in the file, so that an error can point at it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, dvec2};
use serde_json::value::RawValue;

use super::document::{JsonFields, parse_json};
use crate::engine::Color;
use crate::format::Files;
use crate::format::map::limits::Quota;
use crate::format::map::model::art::PixelBox;
use crate::rules::{Detail, FilePosition, Message, Problem, SourceText};

/// The largest number that a map may hold. It is far beyond any real map, and keeps sums and products finite.
const MAX_NUMBER: f64 = 1e12;

/// A value in an editor's file that is missing or has the wrong type.
pub enum FieldError {
    Missing { field: String },
    NotAList,
    NotAnObject,
    NotANumber { field: String },
    NotAWholeNumber { field: String, min: u32 },
    WrongNumberCount { field: String, expected: usize },
    NotAColor { field: String },
    NotATileId,
}

impl Detail for FieldError {}

/// An XML element, an XML attribute, or a JSON value.
#[derive(Clone)]
pub struct DocumentNode<'a> {
    source: &'a Arc<SourceText>,
    syntax: NodeSyntax<'a>,
}

#[derive(Clone)]
enum NodeSyntax<'a> {
    Element(roxmltree::Node<'a, 'a>),
    Attribute(roxmltree::Attribute<'a, 'a>),
    Json {
        text: &'a str,
        /// If the text is an object, it is split into fields the first time that one is asked for.
        fields: OnceCell<JsonFields<'a>>,
    },
}

/// Making nodes, and finding where they are.
impl<'a> DocumentNode<'a> {
    /// Makes the node for an XML element of the file `source`.
    pub(super) fn from_element(source: &'a Arc<SourceText>, element: roxmltree::Node<'a, 'a>) -> Self {
        Self { source, syntax: NodeSyntax::Element(element) }
    }

    /// Makes the node for the outermost object of a JSON file, whose `fields` have already been parsed.
    pub(super) fn from_json_root(source: &'a Arc<SourceText>, fields: JsonFields<'a>) -> Self {
        Self { source, syntax: NodeSyntax::Json { text: source.text.trim(), fields: OnceCell::from(fields) } }
    }

    /// Makes the node for the JSON value in the byte range `span` of the file `source`.
    pub fn from_json_span(source: &'a Arc<SourceText>, span: Range<usize>) -> Self {
        Self::from_json_text(source, &source.text[span])
    }

    /// Makes the node for the JSON value `text`, which must be a slice of the file `source`.
    fn from_json_text(source: &'a Arc<SourceText>, text: &'a str) -> Self {
        Self { source, syntax: NodeSyntax::Json { text, fields: OnceCell::new() } }
    }

    /// Returns the byte range of this JSON value in its file, from which [`Self::from_json_span`] can remake the node.
    pub fn span(&self) -> Range<usize> {
        let start = self.place().offset();
        start..start + self.json_text().map_or(0, str::len)
    }

    /// Returns the file that the node is in.
    pub fn source(&self) -> &'a Arc<SourceText> {
        self.source
    }

    /// Returns the position of the node's first character in its file.
    pub fn place(&self) -> FilePosition {
        // The XML parser was given the trimmed text, so its offsets count from there.
        let xml = self.source.text.trim();
        self.source.position_of(match &self.syntax {
            NodeSyntax::Element(element) => &xml[element.range().start..],
            NodeSyntax::Attribute(attribute) => &xml[attribute.range().start..],
            NodeSyntax::Json { text, .. } => text,
        })
    }

    /// Makes an error that points at this node in its file.
    pub fn problem(&self, cause: impl Into<Message>) -> Problem {
        Problem::new(cause).at(self.place())
    }
}

/// Walking the tree.
impl<'a> DocumentNode<'a> {
    /// Returns the node's tag if it is an XML element, and otherwise `None`.
    pub fn tag(&self) -> Option<&'a str> {
        if let NodeSyntax::Element(element) = self.syntax { Some(element.tag_name().name()) } else { None }
    }

    /// Returns whether the node is an XML element, and not an attribute or a JSON value.
    pub fn is_element(&self) -> bool {
        matches!(self.syntax, NodeSyntax::Element(_))
    }

    /// Returns whether the node is a JSON object.
    pub fn is_json_object(&self) -> bool {
        self.json_text().is_some_and(|text| text.starts_with('{'))
    }

    /// Returns the unparsed text between the brackets if the node is a JSON list, and otherwise `None`.
    pub fn json_list_contents(&self) -> Option<&'a str> {
        self.json_text()?.strip_prefix('[')?.strip_suffix(']')
    }

    /// Returns the XML attribute, XML child element or JSON field called `name`. A JSON `null` counts as missing.
    ///
    /// Fails if this node is neither an element nor an object, and so can't have fields.
    pub fn get(&self, name: &str) -> Result<Option<Self>, Problem> {
        if let NodeSyntax::Element(element) = self.syntax {
            return Ok(match element.attribute_node(name) {
                Some(attribute) => Some(Self { source: self.source, syntax: NodeSyntax::Attribute(attribute) }),
                None => self.child_elements().find(|child| child.tag() == Some(name)),
            });
        }
        let text = self.json_fields()?.get(name).map(|value| value.get());
        Ok(text.filter(|&text| text != "null").map(|text| Self::from_json_text(self.source, text)))
    }

    /// Returns whether the node has an XML attribute, XML child element or non-null JSON field called `name`.
    pub fn has(&self, name: &str) -> Result<bool, Problem> {
        Ok(self.get(name)?.is_some())
    }

    /// Returns the XML attribute, XML child element or JSON field called `name`, and fails if there is none.
    pub fn require(&self, name: &str) -> Result<Self, Problem> {
        self.get(name)?.ok_or_else(|| self.problem(FieldError::Missing { field: name.into() }))
    }

    /// Iterates over a list that Tiled writes differently in its two syntaxes.
    ///
    /// In JSON, the items are those of the list called `json_field`. In XML, they are the child elements that have one
    /// of `xml_tags`. A missing list is empty.
    pub fn list(
        &self,
        json_field: &str,
        xml_tags: &'a [&'a str],
    ) -> Result<impl Iterator<Item = Self> + use<'a>, Problem> {
        let mut json_items = None;
        if !self.is_element()
            && let Some(list) = self.get(json_field)?
        {
            json_items = Some(list.items()?);
        }
        let xml_items = self.child_elements().filter(|child| child.tag().is_some_and(|tag| xml_tags.contains(&tag)));
        Ok(xml_items.chain(json_items.into_iter().flatten()))
    }

    /// Iterates over the items of the JSON list in this node's field `name`. A missing list is empty.
    pub fn json_list(&self, name: &str) -> Result<impl Iterator<Item = Self> + use<'a>, Problem> {
        self.list(name, &[])
    }

    /// Iterates over this node's XML child elements that have the tag `tag`.
    pub fn children_tagged(&self, tag: &'a str) -> impl Iterator<Item = Self> + use<'a> {
        self.child_elements().filter(move |child| child.tag() == Some(tag))
    }

    /// Iterates over the items of this node, and fails if it isn't a JSON list.
    pub fn items(&self) -> Result<impl Iterator<Item = Self> + use<'a>, Problem> {
        let Some(text) = self.json_text().filter(|text| text.starts_with('[')) else {
            return Err(self.problem(FieldError::NotAList));
        };
        let source = self.source;
        let items: Vec<&RawValue> = parse_json(source, text)?;
        Ok(items.into_iter().map(move |item| Self::from_json_text(source, item.get())))
    }

    /// Returns the name and value of each field of this node, and fails if it isn't a JSON object.
    pub fn entries(&self) -> Result<Vec<(String, Self)>, Problem> {
        let fields = self.json_fields()?.iter();
        Ok(fields.map(|(name, value)| (name.clone(), Self::from_json_text(self.source, value.get()))).collect())
    }

    /// Returns the node's unparsed text if it is a JSON value, and `None` if it is XML.
    fn json_text(&self) -> Option<&'a str> {
        if let NodeSyntax::Json { text, .. } = self.syntax { Some(text) } else { None }
    }

    /// Returns the fields of this node, which are parsed on the first call. Fails if the node isn't a JSON object.
    fn json_fields(&self) -> Result<&JsonFields<'a>, Problem> {
        match &self.syntax {
            NodeSyntax::Json { text, fields } if self.is_json_object() => {
                if let Some(fields) = fields.get() {
                    return Ok(fields);
                }
                let parsed = parse_json(self.source, text)?;
                Ok(fields.get_or_init(|| parsed))
            }
            _ => Err(self.problem(FieldError::NotAnObject)),
        }
    }

    /// Iterates over this node's XML child elements. An attribute or a JSON value has none.
    fn child_elements(&self) -> impl Iterator<Item = Self> + use<'a> {
        let source = self.source;
        let children = if let NodeSyntax::Element(element) = self.syntax { Some(element.children()) } else { None };
        let elements = children.into_iter().flatten().filter(|child| child.is_element());
        elements.map(move |element| Self::from_element(source, element))
    }
}

/// Reading values.
impl<'a> DocumentNode<'a> {
    /// Returns this node's own value as text: an XML element's text, an attribute's value, or a JSON string, number or
    /// boolean. A JSON list, object or `null` gives an empty string.
    pub fn content(&self) -> Result<Cow<'a, str>, Problem> {
        Ok(match self.syntax {
            NodeSyntax::Element(element) => {
                // A comment splits an element's text into several nodes.
                let mut parts = element.children().filter(|child| child.is_text()).filter_map(|child| child.text());
                let mut text = Cow::from(parts.next().unwrap_or(""));
                for part in parts {
                    text += part;
                }
                text
            }
            NodeSyntax::Attribute(attribute) => attribute.value().into(),
            NodeSyntax::Json { text, .. } if text.starts_with('"') => parse_json::<String>(self.source, text)?.into(),
            NodeSyntax::Json { text, .. } if text.starts_with(['[', '{']) || text == "null" => "".into(),
            NodeSyntax::Json { text, .. } => text.into(),
        })
    }

    /// Returns the value of this node's field `name` as text, or an empty string if there is no such field.
    pub fn text(&self, name: &str) -> Result<String, Problem> {
        match self.get(name)? {
            Some(field) => Ok(field.content()?.into_owned()),
            None => Ok(String::new()),
        }
    }

    /// Returns the field `name` as an id, or an empty string if there is no such field.
    ///
    /// A whole number is normalised, so that an id still matches if some tool has rewritten `7` as `7.0`.
    pub fn id(&self, name: &str) -> Result<String, Problem> {
        let text = self.text(name)?;
        Ok(parse_whole_number(&text).map_or(text, |number| number.to_string()))
    }

    /// Returns whether the field `name` is `true` or `1`, or is an XML element such as `<ellipse/>`. A missing field is
    /// false.
    pub fn flag(&self, name: &str) -> Result<bool, Problem> {
        let Some(field) = self.get(name)? else { return Ok(false) };
        Ok(field.is_element() || matches!(&*field.content()?, "true" | "1"))
    }

    /// Returns the value of a layer's or an object's `visible` field, or `None` if it has no such field.
    pub fn visibility(&self) -> Result<Option<bool>, Problem> {
        if self.has("visible")? { self.flag("visible").map(Some) } else { Ok(None) }
    }

    /// Parses this node's own value as a number. `name` is what an error calls the field.
    pub fn as_number(&self, name: &str) -> Result<f64, Problem> {
        parse_number(&self.content()?).ok_or_else(|| self.problem(FieldError::NotANumber { field: name.into() }))
    }

    /// Returns the field `name` as a number, or `None` if there is no such field. Fails if it isn't a number.
    pub fn number(&self, name: &str) -> Result<Option<f64>, Problem> {
        self.get(name)?.map(|field| field.as_number(name)).transpose()
    }

    /// Returns the field `name` as a whole number. Fails if it is missing, isn't a whole number, or is less than `min`.
    pub fn whole_number(&self, name: &str, min: u32) -> Result<u32, Problem> {
        let field = self.require(name)?;
        match parse_whole_number(&field.content()?) {
            Some(number) if number >= min => Ok(number),
            _ => Err(field.problem(FieldError::NotAWholeNumber { field: name.into(), min })),
        }
    }

    /// Returns two number fields as the coordinates of a point or a size. A missing field counts as 0.
    pub fn point(&self, x_field: &str, y_field: &str) -> Result<DVec2, Problem> {
        Ok(dvec2(self.number(x_field)?.unwrap_or(0.0), self.number(y_field)?.unwrap_or(0.0)))
    }

    /// Returns the field `name`, which must be a JSON list `[x, y]`.
    pub fn pair(&self, name: &str) -> Result<DVec2, Problem> {
        self.number_array(name).map(DVec2::from_array)
    }

    /// Returns the field `name`, which must be a JSON list `[x, y, width, height]`.
    pub fn rectangle(&self, name: &str) -> Result<PixelBox, Problem> {
        let [x, y, width, height] = self.number_array(name)?;
        Ok(PixelBox { corner: dvec2(x, y), size: dvec2(width, height) })
    }

    /// Returns the field `name` as a colour, written as `#RRGGBB` or `#AARRGGBB`. The `#` is optional.
    ///
    /// Returns `None` if the field is missing or empty.
    pub fn color(&self, name: &str) -> Result<Option<Color>, Problem> {
        let text = self.text(name)?;
        let digits = text.trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (0, _) => Ok(None),
            (6, Ok(rgb)) => Ok(Some(Color::hex(rgb))),
            (8, Ok(argb)) => Ok(Some(Color(argb.rotate_left(8).to_be_bytes()))),
            _ => Err(self.require(name)?.problem(FieldError::NotAColor { field: name.into() })),
        }
    }

    /// Reads the file whose relative path is this node's value, and takes the file's length from the `memory` quota.
    ///
    /// `description`, such as "tileset", is what an error calls the file.
    pub fn read_referenced_file(
        &self,
        description: &str,
        files: &mut Files,
        memory_budget: &mut Quota,
    ) -> Result<Arc<SourceText>, Problem> {
        let path = files.resolve_reference(&self.source.path, &self.content()?);
        let source = files.read_referenced_text(description, &path, &self.place())?;
        memory_budget.spend(source.text.len())?;
        Ok(source)
    }

    /// Returns the field `name`, which must be a JSON list of exactly `N` numbers.
    fn number_array<const N: usize>(&self, name: &str) -> Result<[f64; N], Problem> {
        let list = self.require(name)?;
        // One extra item is enough to show that the list is too long.
        let items = list.items()?.take(N + 1);
        let numbers: Vec<f64> = items.map(|item| item.as_number(name)).collect::<Result<_, _>>()?;
        numbers.try_into().map_err(|_| list.problem(FieldError::WrongNumberCount { field: name.into(), expected: N }))
    }
}

/// Parses a number from a map. Returns `None` if the text isn't a number, or the number is more than a trillion from
/// zero.
pub fn parse_number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    (number.abs() <= MAX_NUMBER).then_some(number)
}

/// Parses a whole number that fits in a `u32`, even if some tool has written it as a decimal, such as `7.0`.
pub fn parse_whole_number(text: &str) -> Option<u32> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let decimal = parse_number(text)?;
    let whole = decimal as u32;
    (f64::from(whole) == decimal).then_some(whole)
}
