"""This package's public names. A class with a `config_name` becomes built in by being here."""

from revoca.protection.adapter import SchemeProtector
from revoca.protection.base.keys import Key
from revoca.protection.base.protector import Protector
from revoca.protection.base.scheme import Scheme
from revoca.protection.bioconvolving import BioConvolving
from revoca.protection.biohashing import BioHashing
from revoca.protection.bloom import BloomFilter
from revoca.protection.contract import check_scheme
from revoca.protection.interpolation import Interpolation
from revoca.protection.iom import IoMGRP, IoMURP
from revoca.protection.mlp_hash import MLPHash
from revoca.protection.polyprotect import PolyProtect
from revoca.protection.protector_contract import check_protector
from revoca.protection.sealed import Sealed
from revoca.protection.whitening import Whitened

__all__ = [
    "BioConvolving",
    "BioHashing",
    "BloomFilter",
    "Interpolation",
    "IoMGRP",
    "IoMURP",
    "Key",
    "MLPHash",
    "PolyProtect",
    "Protector",
    "Scheme",
    "SchemeProtector",
    "Sealed",
    "Whitened",
    "check_protector",
    "check_scheme",
]
