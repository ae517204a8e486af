//! One way to walk XML and JSON, so that Tiled's two syntaxes share a reader. Every node knows its place.

use std::collections::{BTreeMap, BTreeSet};
use std::{borrow::Cow, cell::OnceCell, ops::Range, sync::Arc};

use glam::{DVec2, dvec2};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::engine::Color;
use crate::format::Files;
use crate::format::map::limits::{Quota, limit_objects};
use crate::rules::{FilePosition, Problem, SourceText};

/// Far beyond any map, and small enough that sums and products stay finite.
const LARGEST_NUMBER: f64 = 1e12;

/// A well-formed file.
pub struct Document<'a> {
    source: &'a Arc<SourceText>,
    xml: Option<roxmltree::Document<'a>>,
    /// Those of JSON's outermost object, which had to be parsed to know that the file is well formed.
    fields: Fields<'a>,
}

/// An XML element or attribute, or a JSON value.
#[derive(Clone)]
pub struct DocumentNode<'a> {
    source: &'a Arc<SourceText>,
    syntax: Syntax<'a>,
}

#[derive(Clone)]
enum Syntax<'a> {
    Element(roxmltree::Node<'a, 'a>),
    Attribute(roxmltree::Attribute<'a, 'a>),
    /// Its text, which is split into fields only when one is asked for.
    Json(&'a str, OnceCell<Fields<'a>>),
}

type Fields<'a> = BTreeMap<String, &'a RawValue>;

impl<'a> Document<'a> {
    pub fn parse(source: &'a Arc<SourceText>) -> Result<Self, Problem> {
        let text = source.text.trim();
        if text.is_empty() {
            return Err(Problem::new("the file is empty").in_file(source.path.display()));
        }
        if !text.starts_with(['<', '{']) {
            let cause = "an editor's file starts with `<` or `{`; a text level needs another extension, such as `.txt`";
            return Err(Problem::new(cause).at(source.position_of(text)));
        }
        limit_objects(evident_objects(text)).map_err(|problem| problem.in_file(source.path.display()))?;
        if text.starts_with('{') {
            return Ok(Self { source, xml: None, fields: parse_json(source, text)? });
        }
        // Early maps name a document type. No editor defines entities, which could expand without bound.
        let options = roxmltree::ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
            use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
            let rest = match error {
                UnclosedRootNode | UnexpectedEndOfStream => &text[text.len()..],
                _ => {
                    let line = from_line(text, error.pos().row as usize);
                    &line[line.char_indices().nth(error.pos().col as usize - 1).map_or(0, |(offset, _)| offset)..]
                }
            };
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            Problem::new(format!("bad XML: {cause}")).at(source.position_of(rest))
        })?;
        Ok(Self { source, xml: Some(xml), fields: Fields::new() })
    }

    /// Each attribute's value, or each string of JSON, that `is_wanted`.
    pub fn texts(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
        if let Some(xml) = &self.xml {
            let values = xml.descendants().flat_map(|node| node.attributes()).map(|attribute| attribute.value());
            return values.filter(|value| is_wanted(value)).map(String::from).collect();
        }
        let mut rest = self.source.text.as_str();
        let next_string = || {
            rest = &rest[rest.find('"')?..];
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let string = strings.next()?.ok()?;
            rest = &rest[strings.byte_offset()..];
            Some(string)
        };
        std::iter::from_fn(next_string).filter(|string| is_wanted(string)).collect()
    }

    pub fn root(&self) -> DocumentNode<'_> {
        let json = || Syntax::Json(self.source.text.trim(), OnceCell::from(self.fields.clone()));
        DocumentNode {
            source: self.source,
            syntax: self.xml.as_ref().map_or_else(json, |xml| Syntax::Element(xml.root_element())),
        }
    }
}

/// How many objects can be seen without parsing, which takes too long for a file that is full of them.
fn evident_objects(text: &str) -> usize {
    match text.starts_with('<') {
        true => text.split("<object").skip(1).filter(|rest| !rest.starts_with("group")).count(),
        // Each of LDtk's entities has the first, and each of Tiled's objects the second.
        false => text.matches("\"__pivot\"").count().max(text.matches("\"id\"").count()),
    }
}

/// `text` from the start of a line, counted from 1.
fn from_line(text: &str, line: usize) -> &str {
    &text[text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()..]
}

fn parse_json<'a, T: Deserialize<'a>>(source: &Arc<SourceText>, text: &'a str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| {
        let line = from_line(text, error.line());
        let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        let cause = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
        let hint = match rest.chars().next() {
            _ if cause == "invalid escape" => "; type each `\\` twice",
            Some('/' | '#') => "; JSON has no comments",
            Some(']' | '}') if cause.starts_with("expected value") => "; is there a comma after the last item?",
            _ => "",
        };
        Problem::new(format!("bad JSON: {}{hint}", cause.replace("EOF", "the file ends"))).at(source.position_of(rest))
    })
}

impl<'a> DocumentNode<'a> {
    /// The JSON value that is a [`span`](Self::span) of `source`.
    pub fn json_at(source: &'a Arc<SourceText>, span: Range<usize>) -> Self {
        Self { source, syntax: Syntax::Json(&source.text[span], OnceCell::new()) }
    }

    /// Where a JSON value's text is, by which to find it again.
    pub fn span(&self) -> Range<usize> {
        let start = self.place().offset();
        start..start + if let Syntax::Json(text, _) = self.syntax { text.len() } else { 0 }
    }

    pub fn source(&self) -> &'a Arc<SourceText> {
        self.source
    }

    pub fn place(&self) -> FilePosition {
        let text = self.source.text.trim();
        self.source.position_of(match &self.syntax {
            Syntax::Element(element) => &text[element.range().start..],
            Syntax::Attribute(attribute) => &text[attribute.range().start..],
            Syntax::Json(json, _) => json,
        })
    }

    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        Problem::new(cause.into()).at(self.place())
    }

    /// An element's tag. JSON has none.
    pub fn tag(&self) -> Option<&'a str> {
        if let Syntax::Element(element) = self.syntax { Some(element.tag_name().name()) } else { None }
    }

    /// An attribute, a child element, or a field that isn't null.
    pub fn get(&self, name: &str) -> Result<Option<Self>, Problem> {
        Ok(match self.syntax {
            Syntax::Element(element) => match element.attribute_node(name) {
                Some(attribute) => Some(self.with(Syntax::Attribute(attribute))),
                None => self.elements().find(|child| child.tag() == Some(name)),
            },
            _ => self.fields()?.get(name).filter(|value| value.get() != "null").map(|value| self.json(value)),
        })
    }

    pub fn require(&self, name: &str) -> Result<Self, Problem> {
        self.get(name)?.ok_or_else(|| self.problem(format!("`{name}` is missing here")))
    }

    /// The items of the JSON list called `field`, or the child elements that have one of `tags`.
    pub fn list(&self, field: &str, tags: &'a [&'a str]) -> Result<impl Iterator<Item = Self> + use<'a>, Problem> {
        let list = if self.tag().is_some() { None } else { self.get(field)? };
        let elements = self.elements().filter(|child| child.tag().is_some_and(|tag| tags.contains(&tag)));
        Ok(elements.chain(list.map(|list| list.items()).transpose()?.into_iter().flatten()))
    }

    /// The items of a JSON list.
    pub fn items(&self) -> Result<impl Iterator<Item = Self> + use<'a>, Problem> {
        let (source, text) = (self.source, self.json_list().ok_or_else(|| self.problem("expected a list here"))?);
        let items = parse_json::<Vec<&RawValue>>(source, text)?;
        Ok(items.into_iter().map(move |item| Self { source, syntax: Syntax::Json(item.get(), OnceCell::new()) }))
    }

    /// The text of a JSON list, with its brackets.
    pub fn json_list(&self) -> Option<&'a str> {
        if let Syntax::Json(text, _) = self.syntax { text.starts_with('[').then_some(text) } else { None }
    }

    pub fn is_json_object(&self) -> bool {
        matches!(self.syntax, Syntax::Json(text, _) if text.starts_with('{'))
    }

    /// The names and values of a JSON object.
    pub fn entries(&self) -> Result<Vec<(String, Self)>, Problem> {
        Ok(self.fields()?.iter().map(|(name, value)| (name.clone(), self.json(value))).collect())
    }

    /// The text of an element, an attribute or a JSON scalar. Anything else has none.
    pub fn content(&self) -> Result<Cow<'a, str>, Problem> {
        Ok(match self.syntax {
            Syntax::Element(element) => {
                let mut texts = element.children().filter(|child| child.is_text()).filter_map(|child| child.text());
                let first = Cow::from(texts.next().unwrap_or(""));
                texts.fold(first, |all, more| all + more)
            }
            Syntax::Attribute(attribute) => attribute.value().into(),
            Syntax::Json(text, _) if text.starts_with('"') => parse_json::<String>(self.source, text)?.into(),
            Syntax::Json(text, _) if text.starts_with(['[', '{']) || text == "null" => "".into(),
            Syntax::Json(text, _) => text.into(),
        })
    }

    /// The text called `name`; empty if there is none.
    pub fn text(&self, name: &str) -> Result<String, Problem> {
        self.get(name)?.map_or(Ok(String::new()), |node| node.content().map(Cow::into_owned))
    }

    /// The same, for an id, which must match however a tool has written its number.
    pub fn id(&self, name: &str) -> Result<String, Problem> {
        self.text(name).map(|text| parse_whole_number(&text).map_or(text, |number| number.to_string()))
    }

    /// Whether `name` is true, or is an element.
    pub fn flag(&self, name: &str) -> Result<bool, Problem> {
        let Some(node) = self.get(name)? else { return Ok(false) };
        Ok(node.tag().is_some() || matches!(&*node.content()?, "true" | "1"))
    }

    /// This node as a number. `name` is for the message.
    pub fn as_number(&self, name: &str) -> Result<f64, Problem> {
        parse_number(&self.content()?)
            .ok_or_else(|| self.problem(format!("`{name}` must be a number, within a trillion")))
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Problem> {
        self.get(name)?.map(|node| node.as_number(name)).transpose()
    }

    /// Two numbers, each 0 if it is missing.
    pub fn point(&self, x: &str, y: &str) -> Result<DVec2, Problem> {
        Ok(dvec2(self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)))
    }

    /// A whole number that must be there.
    pub fn whole(&self, name: &str, least: u32) -> Result<u32, Problem> {
        let node = self.require(name)?;
        let value = parse_whole_number(&node.content()?).filter(|&value| value >= least);
        value.ok_or_else(|| node.problem(format!("`{name}` must be a whole number from {least} to {}", u32::MAX)))
    }

    /// Reads the file that it names, which is a `what`, from the folder of its own.
    pub fn linked(&self, what: &str, files: &mut Files, quota: &mut Quota) -> Result<Arc<SourceText>, Problem> {
        let source = files.read_referenced_text(
            what,
            &files.resolve_reference(&self.source.path, &self.content()?),
            &self.place(),
        )?;
        quota.spend(source.text.len()).map(|()| source)
    }

    /// The JSON list called `name`, of two numbers.
    pub fn pair(&self, name: &str) -> Result<DVec2, Problem> {
        self.numbers(name, "two").map(DVec2::from_array)
    }

    /// The same of four: a corner and a size.
    pub fn rectangle(&self, name: &str) -> Result<(DVec2, DVec2), Problem> {
        self.numbers(name, "four").map(|[x, y, width, height]| (dvec2(x, y), dvec2(width, height)))
    }

    /// `#RRGGBB` or `#AARRGGBB`. The `#` may be left off.
    pub fn color(&self, name: &str) -> Result<Option<Color>, Problem> {
        let text = self.text(name)?;
        let digits = text.trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (0, _) => Ok(None),
            (6, Ok(rgb)) => Ok(Some(Color::hex(rgb))),
            (8, Ok(argb)) => Ok(Some(Color(argb.rotate_left(8).to_be_bytes()))),
            _ => Err(self.require(name)?.problem(format!("`{name}` must be a colour, as in #ff8000"))),
        }
    }

    /// Whether a layer or an object is shown, if it says.
    pub fn is_visible(&self) -> Result<Option<bool>, Problem> {
        self.get("visible")?.map(|_| self.flag("visible")).transpose()
    }

    fn numbers<const N: usize>(&self, name: &str, count: &str) -> Result<[f64; N], Problem> {
        let list = self.require(name)?;
        let numbers: Vec<f64> = list.items()?.take(N + 1).map(|it| it.as_number(name)).collect::<Result<_, _>>()?;
        numbers.try_into().map_err(|_| list.problem(format!("`{name}` must be {count} numbers")))
    }

    fn fields(&self) -> Result<&Fields<'a>, Problem> {
        match &self.syntax {
            Syntax::Json(text, fields) if self.is_json_object() => match fields.get() {
                Some(fields) => Ok(fields),
                None => parse_json(self.source, text).map(|parsed| fields.get_or_init(|| parsed)),
            },
            _ => Err(self.problem("expected named fields here")),
        }
    }

    fn elements(&self) -> impl Iterator<Item = Self> + use<'a> {
        let source = self.source;
        let children = if let Syntax::Element(element) = self.syntax { Some(element.children()) } else { None };
        let elements = children.into_iter().flatten().filter(|child| child.is_element());
        elements.map(move |element| Self { source, syntax: Syntax::Element(element) })
    }

    fn json(&self, value: &'a RawValue) -> Self {
        self.with(Syntax::Json(value.get(), OnceCell::new()))
    }

    fn with(&self, syntax: Syntax<'a>) -> Self {
        Self { source: self.source, syntax }
    }
}

pub fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= LARGEST_NUMBER)
}

/// A whole number, even if a tool has written it as `7.0`.
pub fn parse_whole_number(text: &str) -> Option<u32> {
    let decimal =
        || parse_number(text).filter(|&number| f64::from(number as u32) == number).map(|number| number as u32);
    text.parse().ok().or_else(decimal)
}
