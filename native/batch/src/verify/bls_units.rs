//! The shapes of a BLS item, and how a long aggregate is cut. No point is read here.

use std::{collections::HashMap, ops::Range};

use pairingd_arithmetic::named_enum;
use pairingd_encoding::{Code, RawPoint};

use super::verification::Unit;
use crate::{
    ItemError,
    inputs::{self, MISSING, RawBytes, refusal},
};

/// The most messages in a unit, and the most keys, which only need adding up.
const MOST_MESSAGES: usize = 63;
const MOST_KEYS: usize = 512;

named_enum! {
    /// How a signature scheme keeps out rogue keys.
    BlsScheme as "scheme" {
        /// An aggregate's messages must differ.
        Basic = "basic",
        /// Each key signs itself, compressed, followed by the message.
        Aug = "aug",
        /// The caller has verified each key's proof of possession.
        Pop = "pop",
    }
}

impl BlsScheme {
    /// Its part of a ciphersuite's name.
    pub(super) fn ciphersuite_tag(self) -> &'static str {
        match self {
            Self::Basic => "NUL",
            Self::Aug => "AUG",
            Self::Pop => "POP",
        }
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
    pub messages: Vec<SignedMessage>,
    /// Whether the messages break the scheme's rule, which makes the signature invalid.
    pub repeats: bool,
}

/// A message, with the keys that signed it. They count as their sum.
pub struct SignedMessage {
    pub bytes: Vec<u8>,
    /// Places in [`Claim::keys`].
    pub signers: Vec<usize>,
}

/// What one unit covers of its claim.
#[derive(Clone)]
pub struct Portion {
    pub unit: Unit,
    pub has_signature: bool,
    pub messages: Range<usize>,
    /// Some of the one message's signers, if they are too many for a unit.
    pub some_signers: Option<Range<usize>>,
}

impl Portion {
    /// Each of its messages, with those of the signers that it covers.
    pub fn signed<'a>(&self, claim: &'a Claim) -> impl Iterator<Item = (&'a [u8], &'a [usize])> {
        claim.messages[self.messages.clone()].iter().map(|SignedMessage { bytes, signers }| {
            (&bytes[..], &signers[self.some_signers.clone().unwrap_or(0..signers.len())])
        })
    }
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
            (Some(_), None) if signers > 1 && scheme != BlsScheme::Pop => {
                return malformed(&format!(
                    "message is one for {signers} keys, which needs the pop scheme; \
                     under {scheme}, give a message for each key in messages"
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
        let given = messages.len();
        let messages = with_signers(messages, keys.len(), scheme);
        let repeats = scheme == BlsScheme::Basic && messages.len() < given;
        let signature = item.signature.unwrap_or_else(|| MISSING.clone());
        Ok(Self { signature, keys, listed, messages, repeats })
    }

    pub fn memory_bytes(&self) -> usize {
        let points = self.keys.iter().chain([&self.signature]).map(inputs::point_bytes);
        let size = |message: &SignedMessage| {
            size_of_val(message) + message.bytes.len() + size_of_val(&message.signers[..])
        };
        points.chain(self.messages.iter().map(size)).sum()
    }
}

/// There is one message for all the keys, or one for each. Equal ones merge, as in the draft's
/// `CoreAggregateVerify`, unless augmenting will make them differ.
fn with_signers(mut messages: Vec<Vec<u8>>, keys: usize, scheme: BlsScheme) -> Vec<SignedMessage> {
    if messages.len() == 1 {
        return vec![SignedMessage { bytes: messages.remove(0), signers: (0..keys).collect() }];
    }
    let (mut places, mut lists) = (HashMap::new(), Vec::<Vec<usize>>::new());
    for (signer, message) in messages.iter().enumerate() {
        let next = lists.len();
        let place =
            if scheme == BlsScheme::Aug { next } else { *places.entry(message).or_insert(next) };
        lists.resize(next.max(place + 1), Vec::new());
        lists[place].push(signer);
    }
    let signed = |signers: Vec<usize>| SignedMessage {
        bytes: std::mem::take(&mut messages[signers[0]]),
        signers,
    };
    lists.into_iter().map(signed).collect()
}

/// Cuts each claim into units. Its first has the signature too.
pub fn cut(claims: &[Result<Claim, ItemError>]) -> Vec<Portion> {
    let mut portions = Vec::<Portion>::with_capacity(claims.len());
    for (item, claim) in claims.iter().enumerate() {
        let first = portions.len();
        let portion = |pairs, messages, some_signers| Portion {
            unit: Unit::whole(item, pairs),
            has_signature: false,
            messages,
            some_signers,
        };
        for (at, message) in claim.iter().flat_map(|claim| &claim.messages).enumerate() {
            let keys = message.signers.len().max(1);
            let has_room = |last: &&mut Portion| {
                let is_few = last.messages.len() < MOST_MESSAGES;
                is_few && last.some_signers.is_none() && last.unit.pairs + keys <= MOST_KEYS
            };
            if let Some(last) = portions[first..].last_mut().filter(has_room) {
                (last.unit.pairs, last.messages.end) = (last.unit.pairs + keys, at + 1);
                continue;
            }
            let count = keys.div_ceil(MOST_KEYS);
            portions.extend((0..count).map(|piece| {
                let signers = keys * piece / count..keys * (piece + 1) / count;
                portion(signers.len(), at..at + 1, (count > 1).then_some(signers))
            }));
        }
        if claim.is_err() {
            portions.push(portion(1, 0..0, None));
        }
        let own = &mut portions[first..];
        let is_piece = own.len() > 1;
        own.iter_mut().for_each(|portion| portion.unit.is_piece = is_piece);
        own[0].has_signature = true;
        own[0].unit.pairs += 1;
    }
    portions
}
