#ifndef SITU_FORMATS_ZARR_ZARR_H
#define SITU_FORMATS_ZARR_ZARR_H

#include "formats/source/dataset.h"

dataset_recogniser zarr_recognises;
dataset_opener zarr_open;

#endif
