#ifndef SITU_FORMATS_HDF5_HDF5_H
#define SITU_FORMATS_HDF5_HDF5_H

#include "formats/source/dataset.h"

dataset_recogniser hdf5_recognises;
dataset_opener hdf5_open;

#endif
