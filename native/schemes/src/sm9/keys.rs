//! Master keys, their public keys, and the keys that they extract for identities.

use std::sync::{Arc, LazyLock, OnceLock};

use pairingd_arithmetic::{abelian::Abelian, pairing::Checked};

use super::{BLOCK, Error, G1, G2, Gt, Lines, Scalar, SecretBytes, Sm9, hashes, lines, pair};
use crate::{
    fixed_base::{Base, BaseValue},
    points::{self, GroupPoint},
};

pub(super) static P1: LazyLock<Base<G1>> = LazyLock::new(|| Base::new(points::generator()));
static P2: LazyLock<Base<G2>> = LazyLock::new(|| Base::new(points::generator()));
pub(super) static P2_LINES: LazyLock<Lines> = LazyLock::new(|| lines(&P2.point));

/// What a master key is for. The two purposes use the two groups the other way round.
pub trait Purpose: 'static {
    /// The group of the master public key.
    type Public: GroupPoint;
    /// The group of the users' keys.
    type Private: GroupPoint;
    /// The byte that follows an identity in H1.
    const HID: u8;

    /// Each scalar times the generator of the public key's group.
    fn public_points(scalars: &[Scalar]) -> Vec<Checked<Self::Public>>;
    /// The same in the other group.
    fn private_points(scalars: &[Scalar]) -> Vec<Checked<Self::Private>>;
    /// The pairing of a point of each group.
    fn pair(public: Checked<Self::Public>, private: Checked<Self::Private>) -> Gt;
}

/// The purpose of signatures.
pub enum Signing {}
/// The purpose of encryption and key encapsulation.
pub enum Encrypting {}

impl Purpose for Signing {
    type Public = G2;
    type Private = G1;
    const HID: u8 = 1;

    fn public_points(scalars: &[Scalar]) -> Vec<Checked<G2>> {
        P2.multiples(scalars)
    }

    fn private_points(scalars: &[Scalar]) -> Vec<Checked<G1>> {
        P1.multiples(scalars)
    }

    fn pair(public: Checked<G2>, private: Checked<G1>) -> Gt {
        Encrypting::pair(private, public)
    }
}

impl Purpose for Encrypting {
    type Public = G1;
    type Private = G2;
    const HID: u8 = 3;

    fn public_points(scalars: &[Scalar]) -> Vec<Checked<G1>> {
        P1.multiples(scalars)
    }

    fn private_points(scalars: &[Scalar]) -> Vec<Checked<G2>> {
        P2.multiples(scalars)
    }

    fn pair(public: Checked<G1>, private: Checked<G2>) -> Gt {
        pair(&[vec![(public, &lines(&private))]])[0]
    }
}

/// A master public key.
pub struct PublicKey<P: Purpose> {
    pub(super) point: Base<P::Public>,
    base: OnceLock<BaseValue<Sm9>>,
    /// The point's lines, if it is in G2.
    pub(super) lines: OnceLock<Lines>,
}

impl<P: Purpose> PublicKey<P> {
    /// The key that a point is.
    pub fn new(point: Checked<P::Public>) -> Arc<Self> {
        Arc::new(Self { point: Base::new(point), base: OnceLock::new(), lines: OnceLock::new() })
    }

    /// # Errors
    /// If the bytes are no finite point of its group.
    pub fn from_bytes(point: &[u8]) -> Result<Arc<Self>, Error> {
        let point = points::read(point);
        point
            .map(Self::new)
            .map_err(|error| Error::bad_key(format!("the master public key {error}")))
    }

    /// The point, uncompressed.
    pub fn to_bytes(&self) -> Vec<u8> {
        points::uncompressed(&self.point.point)
    }

    /// The standard's g: the pairing of this point with the other group's generator.
    pub(super) fn base(&self) -> &BaseValue<Sm9> {
        self.base.get_or_init(|| BaseValue::new(P::pair(self.point.point, points::generator())))
    }
}

/// A master key, which can make the key of any identity.
pub struct MasterKey<P: Purpose> {
    secret: Scalar,
    public: Arc<PublicKey<P>>,
}

impl<P: Purpose> MasterKey<P> {
    fn new(secret: Scalar) -> Self {
        let public = PublicKey::new(P::public_points(std::slice::from_ref(&secret))[0]);
        Self { secret, public }
    }

    /// A random key.
    pub fn generate() -> Self {
        // GmSSL 3.1 cannot read a secret that starts with a zero byte.
        let mut secrets = std::iter::repeat_with(Scalar::random);
        Self::new(secrets.find(|secret| secret.to_bytes().expose()[0] != 0).expect("no end"))
    }

    /// # Errors
    /// Unless these are 32 big-endian bytes, of a number from 1 to N - 1.
    pub fn from_bytes(secret: &[u8]) -> Result<Self, Error> {
        let cause = "the master key must be 32 bytes, of a number from 1 to below the order";
        Scalar::from_bytes(secret).map(Self::new).ok_or_else(|| Error::bad_key(cause))
    }

    /// What [`from_bytes`](Self::from_bytes) reads.
    pub fn to_bytes(&self) -> SecretBytes {
        self.secret.to_bytes().expose().to_vec().into()
    }

    /// Its public key.
    pub fn public_key(&self) -> &Arc<PublicKey<P>> {
        &self.public
    }

    /// The key of each identity: s / (H1 + s) times the generator.
    ///
    /// # Errors
    /// If an identity is empty, or hashes to -s, which gives the master key away.
    pub fn extract(&self, identities: &[&[u8]]) -> Result<Vec<UserKey<P>>, Error> {
        let mut keys = Vec::with_capacity(identities.len());
        for identities in identities.chunks(BLOCK) {
            let sum = |identity: &&[u8]| Ok(identity_hash::<P>(identity)?.add(&self.secret));
            let sums = identities.iter().map(sum).collect::<Result<Vec<_>, Error>>()?;
            let scalars = quotients(&self.secret, &sums).ok_or_else(|| {
                Error::bad_key("an identity's hash cancels the master key, which must be replaced")
            })?;
            let points = P::private_points(&scalars).into_iter().zip(identities);
            keys.extend(points.map(|(point, id)| UserKey::new(point, &self.public, Some(id))));
        }
        Ok(keys)
    }
}

/// `dividend` over each divisor, with one inversion for all (Montgomery). `None` if any is 0.
fn quotients(dividend: &Scalar, divisors: &[Scalar]) -> Option<Vec<Scalar>> {
    let mut product = Scalar::from(1);
    let mut quotients = Vec::with_capacity(divisors.len());
    for divisor in divisors {
        quotients.push(product.clone());
        product = product.mul(divisor);
    }
    let mut inverse = product.invert()?.mul(dividend);
    for (quotient, divisor) in quotients.iter_mut().zip(divisors).rev() {
        *quotient = quotient.mul(&inverse);
        inverse = inverse.mul(divisor);
    }
    Some(quotients)
}

/// The private key of one identity.
pub struct UserKey<P: Purpose> {
    pub(super) point: Base<P::Private>,
    pub(super) public: Arc<PublicKey<P>>,
    /// A key's file does not hold it, and signing does not need it.
    identity: Option<Vec<u8>>,
    /// The point's lines, if it is in G2.
    pub(super) lines: OnceLock<Lines>,
}

impl<P: Purpose> UserKey<P> {
    fn new(
        point: Checked<P::Private>,
        public: &Arc<PublicKey<P>>,
        identity: Option<&[u8]>,
    ) -> Self {
        let (point, identity) = (Base::new(point), identity.map(<[u8]>::to_vec));
        Self { point, public: public.clone(), identity, lines: OnceLock::new() }
    }

    /// # Errors
    /// If the bytes are no finite point of its group.
    pub fn from_bytes(point: &[u8], public: &Arc<PublicKey<P>>) -> Result<Self, Error> {
        let point = points::read(point);
        let point = point.map_err(|error| Error::bad_key(format!("the private key {error}")))?;
        Ok(Self::new(point, public, None))
    }

    /// The same key, once it is shown to be this identity's: e(H1·P + sP, key) = g.
    ///
    /// # Errors
    /// If it is not.
    pub fn with_identity(&self, identity: &[u8]) -> Result<Self, Error> {
        let hashed = P::public_points(&[identity_hash::<P>(identity)?]);
        let fits = sums(&hashed, &[self.public.point.point])[0].is_some_and(|sum| {
            let value = P::pair(Checked::assume(sum), self.point.point);
            value.add(&self.public.base().value.neg()).is_identity().reveal()
        });
        let cause = "the key is not this identity's, under this master public key";
        let key = fits.then(|| Self::new(self.point.point, &self.public, Some(identity)));
        key.ok_or_else(|| Error::bad_key(cause))
    }

    /// The point, uncompressed.
    pub fn to_bytes(&self) -> SecretBytes {
        points::uncompressed(&self.point.point).into()
    }

    /// The public key of the master key that made it.
    pub fn public_key(&self) -> &Arc<PublicKey<P>> {
        &self.public
    }

    /// Whose key it is, if that is known.
    pub fn identity(&self) -> Option<&[u8]> {
        self.identity.as_deref()
    }
}

/// An empty identity is more likely an unset variable than anyone's name, and GmSSL refuses it too.
pub(super) fn identity_hash<P: Purpose>(identity: &[u8]) -> Result<Scalar, Error> {
    match identity {
        [] => Err(Error::BadArgument("an identity is empty")),
        _ => Ok(hashes::h1(identity, P::HID)),
    }
}

/// The sum of each two points, or `None` for infinity.
pub(super) fn sums<P: GroupPoint>(left: &[Checked<P>], right: &[Checked<P>]) -> Vec<Option<P>> {
    let sum = |(a, b): (&Checked<P>, &Checked<P>)| {
        a.point().to_projective().add(&b.point().to_projective())
    };
    P::to_affine(&left.iter().zip(right).map(sum).collect::<Vec<_>>())
}
