from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ErrorCode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CODE_UNSPECIFIED: _ClassVar[ErrorCode]
    CODE_BAD_ENCODING: _ClassVar[ErrorCode]
    CODE_NOT_ON_CURVE: _ClassVar[ErrorCode]
    CODE_NOT_IN_SUBGROUP: _ClassVar[ErrorCode]
    CODE_INFINITY: _ClassVar[ErrorCode]
    CODE_MISSING_POINT: _ClassVar[ErrorCode]
    CODE_EMPTY: _ClassVar[ErrorCode]
    CODE_BAD_SCALAR: _ClassVar[ErrorCode]
    CODE_BAD_JSON: _ClassVar[ErrorCode]
    CODE_BAD_REQUEST: _ClassVar[ErrorCode]
    CODE_UNAUTHENTICATED: _ClassVar[ErrorCode]
    CODE_FORBIDDEN: _ClassVar[ErrorCode]
    CODE_NOT_FOUND: _ClassVar[ErrorCode]
    CODE_METHOD_NOT_ALLOWED: _ClassVar[ErrorCode]
    CODE_SLOW_PEER: _ClassVar[ErrorCode]
    CODE_TOO_LARGE: _ClassVar[ErrorCode]
    CODE_OVERLOADED: _ClassVar[ErrorCode]
    CODE_RATE_LIMITED: _ClassVar[ErrorCode]
    CODE_INTERNAL: _ClassVar[ErrorCode]
    CODE_NO_DEVICE: _ClassVar[ErrorCode]
    CODE_SHUTTING_DOWN: _ClassVar[ErrorCode]
    CODE_DEADLINE_EXCEEDED: _ClassVar[ErrorCode]
    CODE_CONFLICT: _ClassVar[ErrorCode]
    CODE_STALE_CURSOR: _ClassVar[ErrorCode]
    CODE_QUOTA_EXCEEDED: _ClassVar[ErrorCode]
    CODE_STORE_UNAVAILABLE: _ClassVar[ErrorCode]
    CODE_STORE_DAMAGED: _ClassVar[ErrorCode]
    CODE_WRONG_KEY: _ClassVar[ErrorCode]

class Form(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PLAIN: _ClassVar[Form]
    CHOICE: _ClassVar[Form]
    POINT: _ClassVar[Form]
    SCALAR: _ClassVar[Form]
    SNARKJS_KEY: _ClassVar[Form]
    SNARKJS_PROOF: _ClassVar[Form]
    SNARKJS_PUBLIC: _ClassVar[Form]
CODE_UNSPECIFIED: ErrorCode
CODE_BAD_ENCODING: ErrorCode
CODE_NOT_ON_CURVE: ErrorCode
CODE_NOT_IN_SUBGROUP: ErrorCode
CODE_INFINITY: ErrorCode
CODE_MISSING_POINT: ErrorCode
CODE_EMPTY: ErrorCode
CODE_BAD_SCALAR: ErrorCode
CODE_BAD_JSON: ErrorCode
CODE_BAD_REQUEST: ErrorCode
CODE_UNAUTHENTICATED: ErrorCode
CODE_FORBIDDEN: ErrorCode
CODE_NOT_FOUND: ErrorCode
CODE_METHOD_NOT_ALLOWED: ErrorCode
CODE_SLOW_PEER: ErrorCode
CODE_TOO_LARGE: ErrorCode
CODE_OVERLOADED: ErrorCode
CODE_RATE_LIMITED: ErrorCode
CODE_INTERNAL: ErrorCode
CODE_NO_DEVICE: ErrorCode
CODE_SHUTTING_DOWN: ErrorCode
CODE_DEADLINE_EXCEEDED: ErrorCode
CODE_CONFLICT: ErrorCode
CODE_STALE_CURSOR: ErrorCode
CODE_QUOTA_EXCEEDED: ErrorCode
CODE_STORE_UNAVAILABLE: ErrorCode
CODE_STORE_DAMAGED: ErrorCode
CODE_WRONG_KEY: ErrorCode
PLAIN: Form
CHOICE: Form
POINT: Form
SCALAR: Form
SNARKJS_KEY: Form
SNARKJS_PROOF: Form
SNARKJS_PUBLIC: Form
ERROR_FIELD_NUMBER: _ClassVar[int]
error: _descriptor.FieldDescriptor
ROUTE_FIELD_NUMBER: _ClassVar[int]
route: _descriptor.FieldDescriptor
FORM_FIELD_NUMBER: _ClassVar[int]
form: _descriptor.FieldDescriptor
MANDATORY_FIELD_NUMBER: _ClassVar[int]
mandatory: _descriptor.FieldDescriptor
COUNTED_FIELD_NUMBER: _ClassVar[int]
counted: _descriptor.FieldDescriptor
MINIMUM_FIELD_NUMBER: _ClassVar[int]
minimum: _descriptor.FieldDescriptor
MAXIMUM_FIELD_NUMBER: _ClassVar[int]
maximum: _descriptor.FieldDescriptor
OMIT_EMPTY_FIELD_NUMBER: _ClassVar[int]
omit_empty: _descriptor.FieldDescriptor

class PointPair(_message.Message):
    __slots__ = ("g1", "g2", "g1_message", "g2_message", "scalar")
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    G1_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    G2_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SCALAR_FIELD_NUMBER: _ClassVar[int]
    g1: bytes
    g2: bytes
    g1_message: bytes
    g2_message: bytes
    scalar: bytes
    def __init__(self, g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., g1_message: _Optional[bytes] = ..., g2_message: _Optional[bytes] = ..., scalar: _Optional[bytes] = ...) -> None: ...

class Factor(_message.Message):
    __slots__ = ("g1", "g2", "negate", "g1_message", "g2_message", "scalar")
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    NEGATE_FIELD_NUMBER: _ClassVar[int]
    G1_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    G2_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SCALAR_FIELD_NUMBER: _ClassVar[int]
    g1: bytes
    g2: bytes
    negate: bool
    g1_message: bytes
    g2_message: bytes
    scalar: bytes
    def __init__(self, g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., negate: _Optional[bool] = ..., g1_message: _Optional[bytes] = ..., g2_message: _Optional[bytes] = ..., scalar: _Optional[bytes] = ...) -> None: ...

class Factors(_message.Message):
    __slots__ = ("pairs",)
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    pairs: _containers.RepeatedCompositeFieldContainer[Factor]
    def __init__(self, pairs: _Optional[_Iterable[_Union[Factor, _Mapping]]] = ...) -> None: ...

class Entry(_message.Message):
    __slots__ = ("g1", "g2", "tag")
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    g1: bytes
    g2: bytes
    tag: bytes
    def __init__(self, g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., tag: _Optional[bytes] = ...) -> None: ...

class PairRequest(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "infinity", "point_format", "gt_format", "g1", "g2", "pairs", "hash", "prefix", "tag_bytes", "timeout_ms", "encoding", "dst")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    INFINITY_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    TAG_BYTES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    DST_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    infinity: str
    point_format: str
    gt_format: str
    g1: bytes
    g2: bytes
    pairs: _containers.RepeatedCompositeFieldContainer[PointPair]
    hash: str
    prefix: bytes
    tag_bytes: int
    timeout_ms: int
    encoding: str
    dst: str
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., infinity: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., pairs: _Optional[_Iterable[_Union[PointPair, _Mapping]]] = ..., hash: _Optional[str] = ..., prefix: _Optional[bytes] = ..., tag_bytes: _Optional[int] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., dst: _Optional[str] = ...) -> None: ...

class ProductRequest(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "infinity", "point_format", "gt_format", "g1", "g2", "products", "hash", "prefix", "tag_bytes", "timeout_ms", "encoding", "dst")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    INFINITY_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    PRODUCTS_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    TAG_BYTES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    DST_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    infinity: str
    point_format: str
    gt_format: str
    g1: bytes
    g2: bytes
    products: _containers.RepeatedCompositeFieldContainer[Factors]
    hash: str
    prefix: bytes
    tag_bytes: int
    timeout_ms: int
    encoding: str
    dst: str
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., infinity: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., products: _Optional[_Iterable[_Union[Factors, _Mapping]]] = ..., hash: _Optional[str] = ..., prefix: _Optional[bytes] = ..., tag_bytes: _Optional[int] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., dst: _Optional[str] = ...) -> None: ...

class CheckRequest(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "infinity", "point_format", "gt_format", "g1", "g2", "checks", "timeout_ms", "encoding", "dst")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    INFINITY_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    CHECKS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    DST_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    infinity: str
    point_format: str
    gt_format: str
    g1: bytes
    g2: bytes
    checks: _containers.RepeatedCompositeFieldContainer[Factors]
    timeout_ms: int
    encoding: str
    dst: str
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., infinity: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., checks: _Optional[_Iterable[_Union[Factors, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., dst: _Optional[str] = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "infinity", "point_format", "gt_format", "g1", "g2", "entries", "hash", "prefix", "tag_bytes", "timeout_ms", "encoding")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    INFINITY_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    TAG_BYTES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    infinity: str
    point_format: str
    gt_format: str
    g1: bytes
    g2: bytes
    entries: _containers.RepeatedCompositeFieldContainer[Entry]
    hash: str
    prefix: bytes
    tag_bytes: int
    timeout_ms: int
    encoding: str
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., infinity: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., entries: _Optional[_Iterable[_Union[Entry, _Mapping]]] = ..., hash: _Optional[str] = ..., prefix: _Optional[bytes] = ..., tag_bytes: _Optional[int] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ...) -> None: ...

class ItemError(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class ValueResult(_message.Message):
    __slots__ = ("gt", "error", "tag", "device")
    GT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    gt: bytes
    error: ItemError
    tag: bytes
    device: str
    def __init__(self, gt: _Optional[bytes] = ..., error: _Optional[_Union[ItemError, _Mapping]] = ..., tag: _Optional[bytes] = ..., device: _Optional[str] = ...) -> None: ...

class ValueResponse(_message.Message):
    __slots__ = ("curve", "pairing", "gt_format", "results")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    gt_format: str
    results: _containers.RepeatedCompositeFieldContainer[ValueResult]
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., gt_format: _Optional[str] = ..., results: _Optional[_Iterable[_Union[ValueResult, _Mapping]]] = ...) -> None: ...

class CheckResult(_message.Message):
    __slots__ = ("ok", "error", "device")
    OK_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    ok: bool
    error: ItemError
    device: str
    def __init__(self, ok: _Optional[bool] = ..., error: _Optional[_Union[ItemError, _Mapping]] = ..., device: _Optional[str] = ...) -> None: ...

class CheckResponse(_message.Message):
    __slots__ = ("curve", "pairing", "gt_format", "results")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    gt_format: str
    results: _containers.RepeatedCompositeFieldContainer[CheckResult]
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., gt_format: _Optional[str] = ..., results: _Optional[_Iterable[_Union[CheckResult, _Mapping]]] = ...) -> None: ...

class EntryError(_message.Message):
    __slots__ = ("code", "message", "index")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    index: int
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ..., index: _Optional[int] = ...) -> None: ...

class SearchResponse(_message.Message):
    __slots__ = ("matches", "errors", "devices")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedScalarFieldContainer[int]
    errors: _containers.RepeatedCompositeFieldContainer[EntryError]
    devices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, matches: _Optional[_Iterable[int]] = ..., errors: _Optional[_Iterable[_Union[EntryError, _Mapping]]] = ..., devices: _Optional[_Iterable[str]] = ...) -> None: ...

class LimitsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class LimitsResponse(_message.Message):
    __slots__ = ("max_pairs", "max_body_bytes")
    MAX_PAIRS_FIELD_NUMBER: _ClassVar[int]
    MAX_BODY_BYTES_FIELD_NUMBER: _ClassVar[int]
    max_pairs: int
    max_body_bytes: int
    def __init__(self, max_pairs: _Optional[int] = ..., max_body_bytes: _Optional[int] = ...) -> None: ...

class PointItem(_message.Message):
    __slots__ = ("g1", "g2", "g1_message", "g2_message", "scalar")
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    G1_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    G2_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SCALAR_FIELD_NUMBER: _ClassVar[int]
    g1: bytes
    g2: bytes
    g1_message: bytes
    g2_message: bytes
    scalar: bytes
    def __init__(self, g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., g1_message: _Optional[bytes] = ..., g2_message: _Optional[bytes] = ..., scalar: _Optional[bytes] = ...) -> None: ...

class PointsRequest(_message.Message):
    __slots__ = ("curve", "backend", "infinity", "point_format", "g1", "g2", "points", "timeout_ms", "encoding", "dst", "compress")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    INFINITY_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    DST_FIELD_NUMBER: _ClassVar[int]
    COMPRESS_FIELD_NUMBER: _ClassVar[int]
    curve: str
    backend: str
    infinity: str
    point_format: str
    g1: bytes
    g2: bytes
    points: _containers.RepeatedCompositeFieldContainer[PointItem]
    timeout_ms: int
    encoding: str
    dst: str
    compress: bool
    def __init__(self, curve: _Optional[str] = ..., backend: _Optional[str] = ..., infinity: _Optional[str] = ..., point_format: _Optional[str] = ..., g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., points: _Optional[_Iterable[_Union[PointItem, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., dst: _Optional[str] = ..., compress: _Optional[bool] = ...) -> None: ...

class PointResult(_message.Message):
    __slots__ = ("point", "error")
    POINT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    point: bytes
    error: ItemError
    def __init__(self, point: _Optional[bytes] = ..., error: _Optional[_Union[ItemError, _Mapping]] = ...) -> None: ...

class PointsResponse(_message.Message):
    __slots__ = ("curve", "results")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    curve: str
    results: _containers.RepeatedCompositeFieldContainer[PointResult]
    def __init__(self, curve: _Optional[str] = ..., results: _Optional[_Iterable[_Union[PointResult, _Mapping]]] = ...) -> None: ...

class BlsSignature(_message.Message):
    __slots__ = ("signature", "public_key", "public_keys", "message", "messages")
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    signature: bytes
    public_key: bytes
    public_keys: _containers.RepeatedScalarFieldContainer[bytes]
    message: bytes
    messages: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, signature: _Optional[bytes] = ..., public_key: _Optional[bytes] = ..., public_keys: _Optional[_Iterable[bytes]] = ..., message: _Optional[bytes] = ..., messages: _Optional[_Iterable[bytes]] = ...) -> None: ...

class VerifyBlsRequest(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "point_format", "gt_format", "signatures", "timeout_ms", "encoding", "dst", "scheme", "signature_group", "public_key")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    SIGNATURES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    DST_FIELD_NUMBER: _ClassVar[int]
    SCHEME_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_GROUP_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    point_format: str
    gt_format: str
    signatures: _containers.RepeatedCompositeFieldContainer[BlsSignature]
    timeout_ms: int
    encoding: str
    dst: str
    scheme: str
    signature_group: str
    public_key: bytes
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., signatures: _Optional[_Iterable[_Union[BlsSignature, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., dst: _Optional[str] = ..., scheme: _Optional[str] = ..., signature_group: _Optional[str] = ..., public_key: _Optional[bytes] = ...) -> None: ...

class Groth16Proof(_message.Message):
    __slots__ = ("proof", "public")
    PROOF_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    proof: str
    public: str
    def __init__(self, proof: _Optional[str] = ..., public: _Optional[str] = ...) -> None: ...

class VerifyGroth16Request(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "point_format", "gt_format", "proofs", "timeout_ms", "encoding", "verification_key")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    PROOFS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    VERIFICATION_KEY_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    point_format: str
    gt_format: str
    proofs: _containers.RepeatedCompositeFieldContainer[Groth16Proof]
    timeout_ms: int
    encoding: str
    verification_key: str
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., proofs: _Optional[_Iterable[_Union[Groth16Proof, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., verification_key: _Optional[str] = ...) -> None: ...

class KzgOpening(_message.Message):
    __slots__ = ("commitment", "z", "y", "proof")
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    PROOF_FIELD_NUMBER: _ClassVar[int]
    commitment: bytes
    z: bytes
    y: bytes
    proof: bytes
    def __init__(self, commitment: _Optional[bytes] = ..., z: _Optional[bytes] = ..., y: _Optional[bytes] = ..., proof: _Optional[bytes] = ...) -> None: ...

class VerifyKzgRequest(_message.Message):
    __slots__ = ("curve", "pairing", "backend", "point_format", "gt_format", "openings", "timeout_ms", "encoding", "tau_g2")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    OPENINGS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    TAU_G2_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    backend: str
    point_format: str
    gt_format: str
    openings: _containers.RepeatedCompositeFieldContainer[KzgOpening]
    timeout_ms: int
    encoding: str
    tau_g2: bytes
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., backend: _Optional[str] = ..., point_format: _Optional[str] = ..., gt_format: _Optional[str] = ..., openings: _Optional[_Iterable[_Union[KzgOpening, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., tau_g2: _Optional[bytes] = ...) -> None: ...

class Sm9Signature(_message.Message):
    __slots__ = ("identity", "message", "h", "s")
    IDENTITY_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    H_FIELD_NUMBER: _ClassVar[int]
    S_FIELD_NUMBER: _ClassVar[int]
    identity: str
    message: bytes
    h: bytes
    s: bytes
    def __init__(self, identity: _Optional[str] = ..., message: _Optional[bytes] = ..., h: _Optional[bytes] = ..., s: _Optional[bytes] = ...) -> None: ...

class VerifySm9Request(_message.Message):
    __slots__ = ("curve", "backend", "signatures", "timeout_ms", "encoding", "master_public_key")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    SIGNATURES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    MASTER_PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    curve: str
    backend: str
    signatures: _containers.RepeatedCompositeFieldContainer[Sm9Signature]
    timeout_ms: int
    encoding: str
    master_public_key: bytes
    def __init__(self, curve: _Optional[str] = ..., backend: _Optional[str] = ..., signatures: _Optional[_Iterable[_Union[Sm9Signature, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., master_public_key: _Optional[bytes] = ...) -> None: ...

class CreateIndexRequest(_message.Message):
    __slots__ = ("curve", "pairing", "gt_format", "hash", "prefix", "tag_bytes", "encoding", "group", "allow_broken_curve", "name")
    CURVE_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    TAG_BYTES_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    ALLOW_BROKEN_CURVE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    curve: str
    pairing: str
    gt_format: str
    hash: str
    prefix: bytes
    tag_bytes: int
    encoding: str
    group: str
    allow_broken_curve: bool
    name: str
    def __init__(self, curve: _Optional[str] = ..., pairing: _Optional[str] = ..., gt_format: _Optional[str] = ..., hash: _Optional[str] = ..., prefix: _Optional[bytes] = ..., tag_bytes: _Optional[int] = ..., encoding: _Optional[str] = ..., group: _Optional[str] = ..., allow_broken_curve: _Optional[bool] = ..., name: _Optional[str] = ...) -> None: ...

class Index(_message.Message):
    __slots__ = ("name", "curve", "group", "pairing", "gt_format", "hash", "prefix", "tag_bytes", "documents", "entries", "position")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CURVE_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    GT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    TAG_BYTES_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    name: str
    curve: str
    group: str
    pairing: str
    gt_format: str
    hash: str
    prefix: bytes
    tag_bytes: int
    documents: int
    entries: int
    position: int
    def __init__(self, name: _Optional[str] = ..., curve: _Optional[str] = ..., group: _Optional[str] = ..., pairing: _Optional[str] = ..., gt_format: _Optional[str] = ..., hash: _Optional[str] = ..., prefix: _Optional[bytes] = ..., tag_bytes: _Optional[int] = ..., documents: _Optional[int] = ..., entries: _Optional[int] = ..., position: _Optional[int] = ...) -> None: ...

class ListIndexesRequest(_message.Message):
    __slots__ = ("encoding",)
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    encoding: str
    def __init__(self, encoding: _Optional[str] = ...) -> None: ...

class ListIndexesResponse(_message.Message):
    __slots__ = ("indexes",)
    INDEXES_FIELD_NUMBER: _ClassVar[int]
    indexes: _containers.RepeatedCompositeFieldContainer[Index]
    def __init__(self, indexes: _Optional[_Iterable[_Union[Index, _Mapping]]] = ...) -> None: ...

class GetIndexRequest(_message.Message):
    __slots__ = ("encoding", "name")
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    encoding: str
    name: str
    def __init__(self, encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class DeleteIndexRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class DeleteIndexResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class IndexEntry(_message.Message):
    __slots__ = ("g1", "g2", "tag", "tags")
    G1_FIELD_NUMBER: _ClassVar[int]
    G2_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    g1: bytes
    g2: bytes
    tag: bytes
    tags: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, g1: _Optional[bytes] = ..., g2: _Optional[bytes] = ..., tag: _Optional[bytes] = ..., tags: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Document(_message.Message):
    __slots__ = ("id", "entries")
    ID_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    id: str
    entries: _containers.RepeatedCompositeFieldContainer[IndexEntry]
    def __init__(self, id: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[IndexEntry, _Mapping]]] = ...) -> None: ...

class AddDocumentsRequest(_message.Message):
    __slots__ = ("point_format", "documents", "timeout_ms", "encoding", "name")
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    point_format: str
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    timeout_ms: int
    encoding: str
    name: str
    def __init__(self, point_format: _Optional[str] = ..., documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class AddDocumentsResponse(_message.Message):
    __slots__ = ("added", "errors", "position", "unchanged")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    added: int
    errors: _containers.RepeatedCompositeFieldContainer[EntryError]
    position: int
    unchanged: int
    def __init__(self, added: _Optional[int] = ..., errors: _Optional[_Iterable[_Union[EntryError, _Mapping]]] = ..., position: _Optional[int] = ..., unchanged: _Optional[int] = ...) -> None: ...

class RemoveDocumentsRequest(_message.Message):
    __slots__ = ("ids", "position", "name")
    IDS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    position: int
    name: str
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., position: _Optional[int] = ..., name: _Optional[str] = ...) -> None: ...

class RemoveDocumentsResponse(_message.Message):
    __slots__ = ("removed",)
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    removed: int
    def __init__(self, removed: _Optional[int] = ...) -> None: ...

class SearchIndexRequest(_message.Message):
    __slots__ = ("backend", "point_format", "trapdoors", "timeout_ms", "encoding", "match", "after", "until", "name", "cursor")
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    POINT_FORMAT_FIELD_NUMBER: _ClassVar[int]
    TRAPDOORS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    backend: str
    point_format: str
    trapdoors: _containers.RepeatedScalarFieldContainer[bytes]
    timeout_ms: int
    encoding: str
    match: str
    after: int
    until: int
    name: str
    cursor: str
    def __init__(self, backend: _Optional[str] = ..., point_format: _Optional[str] = ..., trapdoors: _Optional[_Iterable[bytes]] = ..., timeout_ms: _Optional[int] = ..., encoding: _Optional[str] = ..., match: _Optional[str] = ..., after: _Optional[int] = ..., until: _Optional[int] = ..., name: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class DocumentMatch(_message.Message):
    __slots__ = ("id", "trapdoors")
    ID_FIELD_NUMBER: _ClassVar[int]
    TRAPDOORS_FIELD_NUMBER: _ClassVar[int]
    id: str
    trapdoors: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, id: _Optional[str] = ..., trapdoors: _Optional[_Iterable[int]] = ...) -> None: ...

class SearchIndexResponse(_message.Message):
    __slots__ = ("matches", "position", "more", "pairings", "devices", "cursor")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    PAIRINGS_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[DocumentMatch]
    position: int
    more: bool
    pairings: int
    devices: _containers.RepeatedScalarFieldContainer[str]
    cursor: str
    def __init__(self, matches: _Optional[_Iterable[_Union[DocumentMatch, _Mapping]]] = ..., position: _Optional[int] = ..., more: _Optional[bool] = ..., pairings: _Optional[int] = ..., devices: _Optional[_Iterable[str]] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListDocumentsRequest(_message.Message):
    __slots__ = ("encoding", "after", "name", "cursor")
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    encoding: str
    after: int
    name: str
    cursor: str
    def __init__(self, encoding: _Optional[str] = ..., after: _Optional[int] = ..., name: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListDocumentsResponse(_message.Message):
    __slots__ = ("documents", "position", "more", "cursor")
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    position: int
    more: bool
    cursor: str
    def __init__(self, documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ..., position: _Optional[int] = ..., more: _Optional[bool] = ..., cursor: _Optional[str] = ...) -> None: ...

class Archive(_message.Message):
    __slots__ = ("name", "fingerprint", "documents", "segments", "bytes", "set_aside", "position", "replaced_position", "incarnation", "rewrites")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    SET_ASIDE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    REPLACED_POSITION_FIELD_NUMBER: _ClassVar[int]
    INCARNATION_FIELD_NUMBER: _ClassVar[int]
    REWRITES_FIELD_NUMBER: _ClassVar[int]
    name: str
    fingerprint: bytes
    documents: int
    segments: int
    bytes: int
    set_aside: int
    position: int
    replaced_position: int
    incarnation: int
    rewrites: int
    def __init__(self, name: _Optional[str] = ..., fingerprint: _Optional[bytes] = ..., documents: _Optional[int] = ..., segments: _Optional[int] = ..., bytes: _Optional[int] = ..., set_aside: _Optional[int] = ..., position: _Optional[int] = ..., replaced_position: _Optional[int] = ..., incarnation: _Optional[int] = ..., rewrites: _Optional[int] = ...) -> None: ...

class CreateArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class ListArchivesRequest(_message.Message):
    __slots__ = ("encoding",)
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    encoding: str
    def __init__(self, encoding: _Optional[str] = ...) -> None: ...

class ListArchivesResponse(_message.Message):
    __slots__ = ("archives",)
    ARCHIVES_FIELD_NUMBER: _ClassVar[int]
    archives: _containers.RepeatedCompositeFieldContainer[Archive]
    def __init__(self, archives: _Optional[_Iterable[_Union[Archive, _Mapping]]] = ...) -> None: ...

class GetArchiveRequest(_message.Message):
    __slots__ = ("encoding", "name")
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    encoding: str
    name: str
    def __init__(self, encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class DeleteArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class DeleteArchiveResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CompareArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "documents", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    documents: bytes
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., documents: _Optional[bytes] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class CompareArchiveResponse(_message.Message):
    __slots__ = ("states", "max_body_bytes")
    STATES_FIELD_NUMBER: _ClassVar[int]
    MAX_BODY_BYTES_FIELD_NUMBER: _ClassVar[int]
    states: bytes
    max_body_bytes: int
    def __init__(self, states: _Optional[bytes] = ..., max_body_bytes: _Optional[int] = ...) -> None: ...

class AddToArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "upload", "parts", "commit", "replace", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    upload: bytes
    parts: _containers.RepeatedScalarFieldContainer[bytes]
    commit: bool
    replace: bool
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., upload: _Optional[bytes] = ..., parts: _Optional[_Iterable[bytes]] = ..., commit: _Optional[bool] = ..., replace: _Optional[bool] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class AddToArchiveResponse(_message.Message):
    __slots__ = ("added", "unchanged")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    added: int
    unchanged: int
    def __init__(self, added: _Optional[int] = ..., unchanged: _Optional[int] = ...) -> None: ...

class RemoveFromArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "handles", "set_aside", "erase_set_aside", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    HANDLES_FIELD_NUMBER: _ClassVar[int]
    SET_ASIDE_FIELD_NUMBER: _ClassVar[int]
    ERASE_SET_ASIDE_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    handles: bytes
    set_aside: bytes
    erase_set_aside: bool
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., handles: _Optional[bytes] = ..., set_aside: _Optional[bytes] = ..., erase_set_aside: _Optional[bool] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class ArchiveTrapdoor(_message.Message):
    __slots__ = ("epoch", "clause", "point")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    CLAUSE_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    clause: int
    point: bytes
    def __init__(self, epoch: _Optional[int] = ..., clause: _Optional[int] = ..., point: _Optional[bytes] = ...) -> None: ...

class SearchArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "backend", "clauses", "trapdoors", "max_records", "max_segments", "splits", "split_segments", "skip_damage", "after", "until", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    CLAUSES_FIELD_NUMBER: _ClassVar[int]
    TRAPDOORS_FIELD_NUMBER: _ClassVar[int]
    MAX_RECORDS_FIELD_NUMBER: _ClassVar[int]
    MAX_SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    SPLITS_FIELD_NUMBER: _ClassVar[int]
    SPLIT_SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    SKIP_DAMAGE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    backend: str
    clauses: int
    trapdoors: _containers.RepeatedCompositeFieldContainer[ArchiveTrapdoor]
    max_records: int
    max_segments: int
    splits: int
    split_segments: int
    skip_damage: bool
    after: int
    until: int
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., backend: _Optional[str] = ..., clauses: _Optional[int] = ..., trapdoors: _Optional[_Iterable[_Union[ArchiveTrapdoor, _Mapping]]] = ..., max_records: _Optional[int] = ..., max_segments: _Optional[int] = ..., splits: _Optional[int] = ..., split_segments: _Optional[int] = ..., skip_damage: _Optional[bool] = ..., after: _Optional[int] = ..., until: _Optional[int] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class SearchArchiveResponse(_message.Message):
    __slots__ = ("archive", "epochs", "needs_trapdoors", "records", "until", "splits", "pairings", "devices")
    ARCHIVE_FIELD_NUMBER: _ClassVar[int]
    EPOCHS_FIELD_NUMBER: _ClassVar[int]
    NEEDS_TRAPDOORS_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    SPLITS_FIELD_NUMBER: _ClassVar[int]
    PAIRINGS_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    archive: Archive
    epochs: _containers.RepeatedScalarFieldContainer[int]
    needs_trapdoors: bool
    records: bytes
    until: int
    splits: _containers.RepeatedScalarFieldContainer[int]
    pairings: int
    devices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, archive: _Optional[_Union[Archive, _Mapping]] = ..., epochs: _Optional[_Iterable[int]] = ..., needs_trapdoors: _Optional[bool] = ..., records: _Optional[bytes] = ..., until: _Optional[int] = ..., splits: _Optional[_Iterable[int]] = ..., pairings: _Optional[int] = ..., devices: _Optional[_Iterable[str]] = ...) -> None: ...

class ListSegmentsRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "after", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    after: int
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., after: _Optional[int] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class Segment(_message.Message):
    __slots__ = ("after", "until", "epoch", "records", "documents", "bytes")
    AFTER_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    after: int
    until: int
    epoch: int
    records: int
    documents: int
    bytes: int
    def __init__(self, after: _Optional[int] = ..., until: _Optional[int] = ..., epoch: _Optional[int] = ..., records: _Optional[int] = ..., documents: _Optional[int] = ..., bytes: _Optional[int] = ...) -> None: ...

class ListSegmentsResponse(_message.Message):
    __slots__ = ("archive", "segments")
    ARCHIVE_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    archive: Archive
    segments: _containers.RepeatedCompositeFieldContainer[Segment]
    def __init__(self, archive: _Optional[_Union[Archive, _Mapping]] = ..., segments: _Optional[_Iterable[_Union[Segment, _Mapping]]] = ...) -> None: ...

class RewriteArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "upload", "parts", "commit", "purpose", "begin", "documents", "new_fingerprint", "new_token", "after", "until", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    BEGIN_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    NEW_FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    NEW_TOKEN_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    upload: bytes
    parts: _containers.RepeatedScalarFieldContainer[bytes]
    commit: bool
    purpose: str
    begin: bool
    documents: int
    new_fingerprint: bytes
    new_token: bytes
    after: int
    until: int
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., upload: _Optional[bytes] = ..., parts: _Optional[_Iterable[bytes]] = ..., commit: _Optional[bool] = ..., purpose: _Optional[str] = ..., begin: _Optional[bool] = ..., documents: _Optional[int] = ..., new_fingerprint: _Optional[bytes] = ..., new_token: _Optional[bytes] = ..., after: _Optional[int] = ..., until: _Optional[int] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class RewriteArchiveResponse(_message.Message):
    __slots__ = ("archive", "committed")
    ARCHIVE_FIELD_NUMBER: _ClassVar[int]
    COMMITTED_FIELD_NUMBER: _ClassVar[int]
    archive: Archive
    committed: bool
    def __init__(self, archive: _Optional[_Union[Archive, _Mapping]] = ..., committed: _Optional[bool] = ...) -> None: ...

class ExportArchiveRequest(_message.Message):
    __slots__ = ("fingerprint", "token", "row", "after", "until", "encoding", "name")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    token: bytes
    row: int
    after: int
    until: int
    encoding: str
    name: str
    def __init__(self, fingerprint: _Optional[bytes] = ..., token: _Optional[bytes] = ..., row: _Optional[int] = ..., after: _Optional[int] = ..., until: _Optional[int] = ..., encoding: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class ExportArchiveResponse(_message.Message):
    __slots__ = ("archive", "parts", "after", "row")
    ARCHIVE_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    archive: Archive
    parts: _containers.RepeatedScalarFieldContainer[bytes]
    after: int
    row: int
    def __init__(self, archive: _Optional[_Union[Archive, _Mapping]] = ..., parts: _Optional[_Iterable[bytes]] = ..., after: _Optional[int] = ..., row: _Optional[int] = ...) -> None: ...

class ErrorFacts(_message.Message):
    __slots__ = ("item", "http", "grpc", "retry")
    ITEM_FIELD_NUMBER: _ClassVar[int]
    HTTP_FIELD_NUMBER: _ClassVar[int]
    GRPC_FIELD_NUMBER: _ClassVar[int]
    RETRY_FIELD_NUMBER: _ClassVar[int]
    item: bool
    http: int
    grpc: str
    retry: bool
    def __init__(self, item: _Optional[bool] = ..., http: _Optional[int] = ..., grpc: _Optional[str] = ..., retry: _Optional[bool] = ...) -> None: ...

class Route(_message.Message):
    __slots__ = ("name", "method", "path", "weight")
    NAME_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    name: str
    method: str
    path: str
    weight: Weight
    def __init__(self, name: _Optional[str] = ..., method: _Optional[str] = ..., path: _Optional[str] = ..., weight: _Optional[_Union[Weight, _Mapping]] = ...) -> None: ...

class Weight(_message.Message):
    __slots__ = ("fixed", "lists", "per")
    FIXED_FIELD_NUMBER: _ClassVar[int]
    LISTS_FIELD_NUMBER: _ClassVar[int]
    PER_FIELD_NUMBER: _ClassVar[int]
    fixed: int
    lists: _containers.RepeatedScalarFieldContainer[str]
    per: int
    def __init__(self, fixed: _Optional[int] = ..., lists: _Optional[_Iterable[str]] = ..., per: _Optional[int] = ...) -> None: ...
