from worldgen_ext.database cimport Database
from worldgen_ext.interner cimport Interner


cdef int explore(Database database, Interner& instances) except -1 nogil
