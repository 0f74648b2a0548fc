//! Key encapsulation, and the encryption that is built on it (GM/T 0044.4).

use pairingd_arithmetic::{pairing::Checked, secret::Mask};

use super::{
    BLOCK, Error, G1, Scalar, SecretBytes,
    ciphertext::{Ciphertext, CiphertextForm, MAC_BYTES},
    hashes::kdf,
    keys::{Encrypting, P1, PublicKey, UserKey, identity_hash, sums},
    lines, pair, value_bytes,
};
use crate::points;

/// The longest message or key. DER's lengths end at 4 GiB, and a message is held in memory whole.
const MOST_BYTES: usize = 1 << 30;
const GMSSL_MOST_BYTES: usize = 255;

/// A key, and the point from which its recipient derives it.
pub struct Encapsulation {
    /// The standard's K.
    pub key: SecretBytes,
    /// The standard's C, uncompressed.
    pub point: Vec<u8>,
}

impl PublicKey<Encrypting> {
    /// A fresh key of `length` bytes for each identity.
    ///
    /// # Errors
    /// If an identity is empty, or the length is 0 or over 1 GiB.
    pub fn encapsulate(
        &self,
        identities: &[&[u8]],
        length: usize,
    ) -> Result<Vec<Encapsulation>, Error> {
        check_key_length(length)?;
        let wanted: Vec<_> = identities.iter().map(|&identity| (identity, length)).collect();
        self.draw_until_fit(&wanted, 0, |_, made| Some(made))
    }

    /// The ciphertext of each identity's message.
    ///
    /// # Errors
    /// If an identity is empty, or a message is too long for the form.
    pub fn encrypt(
        &self,
        items: &[(&[u8], &[u8])],
        form: CiphertextForm,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let longest = items.iter().map(|(_, message)| message.len()).max().unwrap_or(0);
        if form == CiphertextForm::Gmssl && longest > GMSSL_MOST_BYTES {
            return Err(Error::BadArgument("GmSSL's form takes a message of at most 255 bytes"));
        } else if longest > MOST_BYTES {
            return Err(Error::BadArgument("a message has over 1 GiB"));
        }
        let wanted: Vec<_> = items.iter().map(|&(id, message)| (id, message.len())).collect();
        let seal =
            |place: usize, made: Encapsulation| form.seal(&made.point, &made.key, items[place].1);
        self.draw_until_fit(&wanted, MAC_BYTES, seal)
    }

    /// What `finish` makes of each place's key. A key that it refuses is drawn again, and so, as the
    /// standard says, is a key of zeros, which one byte is once in 256 times.
    fn draw_until_fit<T>(
        &self,
        wanted: &[(&[u8], usize)],
        extra: usize,
        finish: impl Fn(usize, Encapsulation) -> Option<T>,
    ) -> Result<Vec<T>, Error> {
        let mut results: Vec<Option<T>> = wanted.iter().map(|_| None).collect();
        let mut open: Vec<_> = (0..wanted.len()).collect();
        while !open.is_empty() {
            for places in open.chunks(BLOCK) {
                let block: Vec<_> = places.iter().map(|&place| wanted[place]).collect();
                let r: Vec<_> = places.iter().map(|_| Scalar::random()).collect();
                for (&place, made) in places.iter().zip(self.encapsulate_with(&block, extra, &r)?) {
                    let key = &made.key[..wanted[place].1];
                    if key.is_empty() || !Mask::all_zero(key).reveal() {
                        results[place] = finish(place, made);
                    }
                }
            }
            open.retain(|&place| results[place].is_none());
        }
        Ok(results.into_iter().flatten().collect())
    }

    /// For each identity and its r, a key of its own length and `extra` bytes more.
    ///
    /// C is r(H1·P1 + sP1), which this takes as (r·H1)P1 + r(sP1), from two tables.
    pub(super) fn encapsulate_with(
        &self,
        wanted: &[(&[u8], usize)],
        extra: usize,
        r: &[Scalar],
    ) -> Result<Vec<Encapsulation>, Error> {
        let scaled = |((id, _), r): (&(&[u8], _), _)| Ok(identity_hash::<Encrypting>(id)?.mul(r));
        let scaled = wanted.iter().zip(r).map(scaled).collect::<Result<Vec<_>, Error>>()?;
        let c = sums(&P1.multiples(&scaled), &self.point.multiples(r));
        let values = value_bytes(&self.base().powers(r));
        let made = wanted.iter().zip(c).zip(values).map(|((&(identity, length), c), w)| {
            let c = c.ok_or(Error::BadArgument("this master key has no key for an identity"))?;
            let point = points::uncompressed(&Checked::assume(c));
            Ok(Encapsulation { key: kdf(&[&point[1..], &w, identity], length + extra), point })
        });
        made.collect()
    }
}

fn check_key_length(length: usize) -> Result<(), Error> {
    let cause = "a key has from 1 byte to 1 GiB";
    (1..=MOST_BYTES).contains(&length).then_some(()).ok_or(Error::BadArgument(cause))
}

/// Some ciphertexts on their way to being opened. Their pairings may be computed elsewhere.
pub struct Decryption<'a> {
    key: &'a UserKey<Encrypting>,
    identity: &'a [u8],
    ciphertexts: Vec<Option<Ciphertext<'a>>>,
}

impl Decryption<'_> {
    fn points(&self) -> Vec<Checked<G1>> {
        self.ciphertexts.iter().flatten().map(|ciphertext| ciphertext.c1).collect()
    }

    /// The C1 of each ciphertext that has one, to be paired with the key.
    pub fn point_bytes(&self) -> Vec<Vec<u8>> {
        self.points().iter().map(points::uncompressed).collect()
    }

    /// Each message, with the pairings computed here.
    pub fn open(&self) -> Vec<Result<SecretBytes, Error>> {
        self.open_with(self.key.pair_with(&self.points()))
    }

    /// Each message, given the `standard` bytes of the pairing for each of
    /// [`point_bytes`](Self::point_bytes).
    pub fn open_with(
        &self,
        values: impl IntoIterator<Item = SecretBytes>,
    ) -> Vec<Result<SecretBytes, Error>> {
        let mut values = values.into_iter();
        let mut open = |ciphertext: &Ciphertext<'_>| {
            ciphertext.open(&derive(
                &ciphertext.c1,
                &values.next()?,
                self.identity,
                ciphertext.key_bytes(),
            ))
        };
        let opened = self.ciphertexts.iter().map(|each| each.as_ref().and_then(&mut open));
        opened.map(|message| message.ok_or(Error::Undecryptable)).collect()
    }
}

impl UserKey<Encrypting> {
    /// Reads ciphertexts of any [`CiphertextForm`], under either of the standard's ciphers.
    ///
    /// A bare one does not name its cipher. C3 shows it, but for 13 to 15 bytes under SM4, which look
    /// like 16 under the key stream. `bare_is_sm4` settles that.
    ///
    /// # Errors
    /// Here and below: if the key's identity is not known.
    pub fn decryption<'a>(
        &'a self,
        ciphertexts: &[&'a [u8]],
        bare_is_sm4: bool,
    ) -> Result<Decryption<'a>, Error> {
        let ciphertexts =
            ciphertexts.iter().map(|bytes| Ciphertext::from_bytes(bytes, bare_is_sm4)).collect();
        Ok(Decryption { key: self, identity: self.known_identity()?, ciphertexts })
    }

    /// The key of `length` bytes that each point holds. Any other point of G1 gives some other key.
    pub fn decapsulate(
        &self,
        points: &[&[u8]],
        length: usize,
    ) -> Result<Vec<Result<SecretBytes, Error>>, Error> {
        check_key_length(length)?;
        let (identity, points) = (self.known_identity()?, points::read_all::<G1>(points));
        let good: Vec<_> = points.iter().flatten().copied().collect();
        let mut values = self.pair_with(&good);
        let mut key = |point: Checked<G1>| {
            let key = derive(&point, &values.next()?, identity, length);
            (!Mask::all_zero(&key).reveal()).then_some(key)
        };
        Ok(points
            .into_iter()
            .map(|point| point.ok().and_then(&mut key).ok_or(Error::Undecryptable))
            .collect())
    }

    fn known_identity(&self) -> Result<&[u8], Error> {
        self.identity().ok_or(Error::BadArgument("decrypting needs the key's identity"))
    }

    fn pair_with(&self, points: &[Checked<G1>]) -> impl Iterator<Item = SecretBytes> {
        points.chunks(BLOCK).flat_map(|points| {
            let lines = self.lines.get_or_init(|| lines(&self.point.point));
            value_bytes(&pair(
                &points.iter().map(|&point| vec![(point, lines)]).collect::<Vec<_>>(),
            ))
        })
    }
}

fn derive(c: &Checked<G1>, w: &[u8], identity: &[u8], length: usize) -> SecretBytes {
    kdf(&[&points::uncompressed(c)[1..], w, identity], length)
}
