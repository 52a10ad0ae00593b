#ifndef SITU_FORMATS_NETCDF3_NETCDF3_H
#define SITU_FORMATS_NETCDF3_NETCDF3_H

#include "formats/source/dataset.h"

dataset_recogniser netcdf3_recognises;
dataset_opener netcdf3_open;

#endif
