//! The shapes of a BLS item, and how a long aggregate is cut. No point is read here.

use std::{collections::HashSet, ops::Range};

use pairingd_arithmetic::named_enum;
use pairingd_encoding::{Code, RawPoint};

use super::verification::Unit;
use crate::{
    ItemError,
    inputs::{self, MISSING, RawBytes, refusal},
};

/// The most signers in a unit, if each has a message, and if they only need adding up.
const MOST_MESSAGES: usize = 63;
const MOST_KEYS: usize = 512;

named_enum! {
    /// How a signature scheme keeps out rogue keys.
    BlsScheme as "scheme" {
        /// An aggregate's messages must differ.
        Basic = "basic",
        /// The caller has verified each key's proof of possession.
        Pop = "pop",
    }
}

/// A signature, as the request gives it.
#[derive(Default)]
pub struct BlsItem {
    /// The signature, or the aggregate of several.
    pub signature: Option<RawPoint>,
    /// Its one key. With neither this nor `public_keys`, that is the request's.
    pub public_key: Option<RawPoint>,
    /// An aggregate's keys.
    pub public_keys: Option<Vec<RawPoint>>,
    /// What every key signed.
    pub message: Option<RawBytes>,
    /// What each key signed.
    pub messages: Option<Vec<RawBytes>>,
}

/// An item whose keys and messages go together.
pub struct Claim {
    pub signature: RawPoint,
    /// Empty for the shared key.
    pub keys: Vec<RawPoint>,
    /// Whether they came as `public_keys`.
    pub listed: bool,
    /// One, or one for each key.
    pub messages: Vec<Vec<u8>>,
    /// Whether the messages break the scheme's rule, which makes the signature invalid.
    pub repeats: bool,
}

impl Claim {
    pub fn new(item: BlsItem, scheme: BlsScheme, has_shared_key: bool) -> Result<Self, ItemError> {
        let malformed = |message: &str| Err(refusal(Code::BadEncoding, message));
        let listed = item.public_keys.is_some();
        let keys = match (item.public_key, item.public_keys) {
            (Some(_), Some(_)) => return malformed("public_key and public_keys are both given"),
            (key, keys) => keys.unwrap_or_else(|| key.into_iter().collect()),
        };
        if keys.is_empty() && (listed || !has_shared_key) {
            let missing = "public_key is missing, and the request has no shared public_key";
            return Err(refusal(
                Code::Empty,
                if listed { "public_keys is empty" } else { missing },
            ));
        }
        let signers = keys.len().max(1);
        let decoded = |name: &dyn std::fmt::Display, raw: RawBytes| {
            raw.map_err(|cause| refusal(Code::BadEncoding, format!("{name} {cause}")))
        };
        let messages = match (item.message, item.messages) {
            (Some(_), Some(_)) => return malformed("message and messages are both given"),
            (None, None) => return malformed("message is missing"),
            (Some(_), None) if signers > 1 && scheme == BlsScheme::Basic => {
                return malformed(&format!(
                    "message is one for {signers} keys, which needs the pop scheme; \
                     under basic, give a message for each key in messages"
                ));
            }
            (Some(message), None) => vec![decoded(&"message", message)?],
            (None, Some(messages)) if messages.len() != signers => {
                let found = messages.len();
                return malformed(&format!("messages has {found}, but there are {signers} keys"));
            }
            (None, Some(messages)) => (messages.into_iter().enumerate())
                .map(|(i, raw)| decoded(&format_args!("messages[{i}]"), raw))
                .collect::<Result<_, _>>()?,
        };
        let repeats = scheme == BlsScheme::Basic
            && messages.len() > 1
            && messages.iter().collect::<HashSet<_>>().len() < messages.len();
        let signature = item.signature.unwrap_or_else(|| MISSING.clone());
        Ok(Self { signature, keys, listed, messages, repeats })
    }

    pub fn memory_bytes(&self) -> usize {
        let points = self.keys.iter().chain([&self.signature]).map(inputs::point_bytes);
        points.chain(self.messages.iter().map(|message| size_of_val(message) + message.len())).sum()
    }
}

/// Each unit, with the signers that it covers. An item's first unit has the signature too.
pub fn cut(claims: &[Result<Claim, ItemError>]) -> Vec<(Unit, Range<usize>)> {
    let mut units = Vec::with_capacity(claims.len());
    for (item, claim) in claims.iter().enumerate() {
        let (signers, most) = match claim {
            Ok(claim) if claim.messages.len() > 1 => (claim.keys.len(), MOST_MESSAGES),
            Ok(claim) => (claim.keys.len().max(1), MOST_KEYS),
            Err(_) => (1, 1),
        };
        let count = signers.div_ceil(most);
        units.extend((0..count).map(|piece| {
            let range = signers * piece / count..signers * (piece + 1) / count;
            let pairs = range.len() + usize::from(piece == 0);
            (Unit { item, pairs, is_piece: count > 1 }, range)
        }));
    }
    units
}
