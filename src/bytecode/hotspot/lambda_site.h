/* Has the JVM link a lambda's call site, and gives the token of the lambda's class. */
#ifndef SITU_BYTECODE_HOTSPOT_LAMBDA_SITE_H
#define SITU_BYTECODE_HOTSPOT_LAMBDA_SITE_H

#include "bytecode/hotspot/connection.h"

situ_status host_link_lambda(jvm_host *host, JNIEnv *env, const java_lambda_site *site, void **out,
                             situ_error *error);

#endif
