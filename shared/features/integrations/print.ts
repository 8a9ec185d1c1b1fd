import { fields } from '../../contract/print';
import type { Integration } from './model';

export const describeGrants = (profiles: Integration['profiles']): string =>
  profiles.map(({ name, roots }) => `${name} in ${roots.join(', ')}`).join('; ') || 'none';

export const showIntegration = ({ id, name, permissions, profiles, revokedAt }: Integration): string =>
  fields({
    Integration: name,
    Id: id,
    State: revokedAt === null ? null : 'revoked',
    Permissions: permissions.join(', ') || 'none',
    Profiles: describeGrants(profiles),
  });
