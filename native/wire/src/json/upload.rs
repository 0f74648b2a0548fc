//! A body as it arrives, refused as soon as it is too long, too deep, or has too many pairs.
//!
//! This runs on the event loop, so it looks only at brackets, quotes and the keys of lists. It never
//! counts more pairs than the reader will, and the reader's count is the one that holds.

use std::ops::Range;

use crate::error::{ErrorCode, RequestError};
use crate::limits::Limits;
use crate::schema::{Field, Kind, Message, Rpc};

/// A request needs 7 levels at most.
const MAX_DEPTH: usize = 32;

/// An array or an object that is still open.
#[derive(Clone, Copy)]
enum Level {
    /// A message. If it was counted, the first counted element inside it is not counted again.
    Object {
        schema: &'static Message,
        prepaid: bool,
    },
    /// A list whose elements count as pairs.
    List {
        field: &'static Field,
        prepaid: bool,
    },
    Other,
}

/// The bytes so far, and where in the request they end.
pub struct Upload {
    schema: &'static Message,
    limits: Limits,
    body: Vec<u8>,
    /// May be one past the end, when the body so far ends in a backslash.
    scanned: usize,
    levels: Vec<Level>,
    in_string: bool,
    last_string: Range<usize>,
    pairs: usize,
}

impl Upload {
    /// An empty body for a route.
    pub fn new(route: &Rpc, limits: Limits) -> Self {
        Self {
            schema: route.request,
            limits,
            body: Vec::new(),
            scanned: 0,
            levels: Vec::new(),
            in_string: false,
            last_string: 0..0,
            pairs: 0,
        }
    }

    /// Adds the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), RequestError> {
        self.limits.check_bytes(self.body.len() + bytes.len())?;
        if self.body.capacity() - self.body.len() < bytes.len() {
            // The budget counts its length, which doubling would leave far behind.
            self.body.reserve_exact(bytes.len().max(self.body.len() / 4));
        }
        self.body.extend_from_slice(bytes);
        // These start the byte-order marks of UTF-16, in which any byte may be half a letter.
        if matches!(self.body.first(), Some(0xfe | 0xff)) {
            return Ok(());
        }
        while let Some(rest @ [first, ..]) = self.body.get(self.scanned..) {
            if self.in_string {
                let Some(stop) = memchr::memchr2(b'"', b'\\', rest) else {
                    self.scanned = self.body.len();
                    break;
                };
                self.in_string = rest[stop] == b'\\';
                self.last_string.end = self.scanned + stop;
                self.scanned += stop + 1 + usize::from(self.in_string);
                continue;
            }
            self.scanned += 1;
            match *first {
                b'"' => {
                    self.in_string = true;
                    self.last_string = self.scanned..self.scanned;
                    self.start_value()?;
                }
                bracket @ (b'[' | b'{') => self.open(bracket)?,
                b']' | b'}' => drop(self.levels.pop()),
                _ => {}
            }
        }
        Ok(())
    }

    /// Hands over the body.
    pub fn take(&mut self) -> Vec<u8> {
        (self.scanned, self.last_string) = (0, 0..0);
        std::mem::take(&mut self.body)
    }

    #[inline]
    fn start_value(&mut self) -> Result<(), RequestError> {
        let Some(Level::List { prepaid, .. }) = self.levels.last_mut() else { return Ok(()) };
        self.pairs += usize::from(!std::mem::take(prepaid));
        self.limits.check_pairs(self.pairs)
    }

    fn open(&mut self, bracket: u8) -> Result<(), RequestError> {
        self.start_value()?;
        let level = match (self.levels.last(), bracket) {
            (None, b'{') => Level::Object { schema: self.schema, prepaid: false },
            (Some(Level::List { field: Field { kind: Kind::Message(schema), .. }, .. }), b'{') => {
                Level::Object { schema, prepaid: true }
            }
            (Some(&Level::Object { schema, prepaid }), b'[') => {
                let key = &self.body[self.last_string.clone()];
                let list = schema.fields.iter().find(|f| f.counted && f.name.as_bytes() == key);
                list.map_or(Level::Other, |field| Level::List { field, prepaid })
            }
            _ => Level::Other,
        };
        if self.levels.len() == MAX_DEPTH {
            let message = format!("the body nests more than {MAX_DEPTH} levels deep");
            return Err(RequestError::new(ErrorCode::BadJson, message));
        }
        self.levels.push(level);
        Ok(())
    }
}
